package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var formatNarrowed = &Rule{
	Name: "format-narrowed", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A format that the server enforces refuses values that were accepted.",
	Impact:  refusedFromNowOn, Help: tightenLater,
	Details: "Older servers, 1.34 among them, do not enforce `int32` and `float`. Newer ones do, so both count.\n\n" + ratchetedValue,
	compare: reportDifferences(compat.FormatNarrowed),
}
