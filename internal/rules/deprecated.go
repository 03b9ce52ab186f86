package rules

import (
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

var deprecatedRules = []*Rule{v1beta1API, migrationIncomplete}

var v1beta1API = &Rule{
	Name: "v1beta1-api", Category: finding.Deprecated, Severity: finding.Error,
	Summary: "The CRD uses apiextensions.k8s.io/v1beta1.",
	Impact:  "no cluster from Kubernetes 1.22 on can install this file",
	Help:    "run `crdgate fix --migrate` on the file, or generate it as apiextensions.k8s.io/v1",
	Details: "A resource's own version may be named `v1beta1`; that is not this fault. " +
		"A v1beta1 document is not held to the rules that only v1 has, such as a structural schema.",
}

var migrationIncomplete = &Rule{
	Name: "migration-incomplete", Category: finding.Deprecated, Severity: finding.Error,
	Summary: "A document that says v1 still has a field of v1beta1.",
	Impact:  "kubectl refuses the file, and a client without strict validation silently drops the field",
	Help:    "run `crdgate fix --migrate` on the file, or move the field to where v1 has it",
	Details: "The rest of the CRD is checked as if the field had been moved.",
}

func deprecations(c *crd.CRD) (faults []fault) {
	if c.V1beta1 {
		return faultsAt(v1beta1API, c, manifest.Path{"apiVersion"}, "is apiextensions.k8s.io/v1beta1, which Kubernetes 1.22 removed")
	}
	for _, leftover := range c.Leftovers {
		faults = append(faults, faultsAt(migrationIncomplete, c, leftover.Path, "belongs to v1beta1; v1 has it as "+leftover.Successor)...)
	}
	return faults
}
