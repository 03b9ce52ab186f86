package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var mergeStrategyChanged = &Rule{
	Name: "merge-strategy-changed", Category: finding.Breaking, Severity: finding.Warning,
	Summary: "Server-side apply merges a list or a map in another way.",
	Impact:  "where two managers write the field, one now replaces what it used to add to, or the reverse",
	Help:    "keep the list or map type if several managers write the field",
	Details: "Inside an atomic list or map, which is replaced as a whole, the change is no finding.",
	compare: reportDifferences(compat.MergeStrategyChanged),
}
