package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var combinatorNarrowed = &Rule{
	Name: "combinator-narrowed", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A oneOf, anyOf, allOf or not refuses values that were accepted.",
	Impact:  refusedFromNowOn, Help: tightenLater,
	Details: "A new branch of `oneOf` can break too, when an old value now matches two.\n\n" + ratchetedObject,
	compare: reportDifferences(compat.CombinatorNarrowed),
}
