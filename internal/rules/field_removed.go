package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var fieldRemoved = &Rule{
	Name: "field-removed", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A field is removed from the schema.",
	Impact:  "stored objects lose its value, and kubectl refuses manifests that set it",
	Help:    "keep the field, mark it deprecated, and drop it in a new API version",
	Details: lostOnWrite + " A field whose parent keeps unknown fields survives, and is no finding.",
	compare: reportDifferences(compat.FieldRemoved),
}
