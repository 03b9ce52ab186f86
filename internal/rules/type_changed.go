package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var typeChanged = &Rule{
	Name: "type-changed", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A field no longer takes a type of value that it took.",
	Impact:  "such values are refused, and server-side apply fails on every stored object that has one",
	Help:    "add a new field for the new type",
	Details: "Widening, such as from integer to number or from string to int-or-string, is no finding.",
	compare: reportDifferences(compat.TypeChanged),
}
