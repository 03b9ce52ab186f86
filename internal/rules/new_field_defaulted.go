package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var newFieldDefaulted = &Rule{
	Name: "new-field-defaulted", Category: finding.Risk, Severity: finding.Notice,
	Summary: "A new field has a default.",
	Impact:  "existing objects read back with the new field",
	Help:    "make sure that the default keeps today's behaviour",
	Details: "By the letter this changes objects. It is how APIs usually grow, so it is not counted as a break.",
	compare: reportDifferences(compat.NewFieldDefaulted),
}
