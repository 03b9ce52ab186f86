package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var formatIgnored = &Rule{
	Name: "format-ignored", Category: finding.Risk, Severity: finding.Notice,
	Summary: "A field gets a format that the server does not enforce on its type.",
	Impact:  "values that do not fit the format are still accepted",
	Help:    "use a pattern or a CEL rule if it should be enforced",
	compare: reportDifferences(compat.FormatIgnored),
}
