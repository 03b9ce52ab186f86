package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var unknownFieldsPruned = &Rule{
	Name: "unknown-fields-pruned", Category: finding.Breaking, Severity: finding.Error,
	Summary: "An object that kept any key now keeps only the declared ones.",
	Impact:  "stored objects lose the other keys, and kubectl refuses manifests that set them",
	Help:    "keep them with additionalProperties or x-kubernetes-preserve-unknown-fields: true",
	Details: lostOnWrite + " v1beta1 kept unknown fields by default and v1 does not, so a plain migration is this break, once for each version.",
	compare: reportDifferences(compat.UnknownFieldsPruned),
}
