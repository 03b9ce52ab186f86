package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var patternNarrowed = &Rule{
	Name: "pattern-narrowed", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A pattern refuses strings that were accepted.",
	Impact:  refusedFromNowOn, Help: tightenLater,
	Details: "Patterns are compared by the strings that they match, not by their spelling. " +
		"As on the server, a pattern without `^` and `$` may match anywhere in the string.\n\n" + ratchetedValue,
	compare: reportDifferences(compat.PatternNarrowed),
}
