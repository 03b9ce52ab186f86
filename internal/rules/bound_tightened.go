package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var boundTightened = &Rule{
	Name: "bound-tightened", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A limit on a number, a length or a count refuses values that were accepted.",
	Impact:  refusedFromNowOn, Help: tightenLater,
	Details: "This covers `minimum`, `maximum`, `multipleOf`, and the least and most of length, items and properties. " +
		"A limit that an enum, a pattern or another rule already implied is no finding.\n\n" + ratchetedValue,
	compare: reportDifferences(compat.BoundTightened),
}
