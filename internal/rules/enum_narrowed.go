package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var enumNarrowed = &Rule{
	Name: "enum-narrowed", Category: finding.Breaking, Severity: finding.Error,
	Summary: "An enum loses a value, or a new enum leaves out values that were accepted.",
	Impact:  refusedFromNowOn, Help: tightenLater, Details: ratchetedValue,
	compare: reportDifferences(compat.EnumNarrowed),
}
