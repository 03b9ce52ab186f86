package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var requiredWithDefault = &Rule{
	Name: "required-with-default", Category: finding.Risk, Severity: finding.Notice,
	Summary: "A field with a default becomes required.",
	Impact:  "the server fills it in, but tools that validate without defaulting may refuse manifests that lack it",
	Help:    "leave it optional unless you need the requirement",
	compare: reportDifferences(compat.RequiredWithDefault),
}
