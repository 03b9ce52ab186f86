package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var duplicatesRefused = &Rule{
	Name: "duplicates-refused", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A list becomes a set or a map, or loses a key, so that items which were distinct enough now clash.",
	Impact:  "lists with such items are refused, and server-side apply fails on stored ones",
	Help:    "keep the list type and keys, or accept this if such items never made sense",
	Details: "Ratcheting lets plain updates of a stored object with duplicates through, but not creates or server-side apply.",
	compare: reportDifferences(compat.DuplicatesRefused),
}
