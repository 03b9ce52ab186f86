package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var keptFieldRestricted = &Rule{
	Name: "kept-field-restricted", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A field that was kept without a schema gets one.",
	Impact:  "objects that already use the key for another kind of value are refused",
	Help:    "accept this if nobody sets the key that way, or declare it in a new API version",
	Details: "Under `x-kubernetes-preserve-unknown-fields`, any key could hold anything, so declaring one narrows it.",
	compare: reportDifferences(compat.KeptFieldRestricted),
}
