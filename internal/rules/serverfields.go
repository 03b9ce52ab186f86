package rules

import (
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/fix"
)

var serverFieldRules = []*Rule{serverFieldHarmful, serverFieldStale, generatorStub}

const removeServerField = "remove it, or run `crdgate fix` on the file"

var serverFieldHarmful = &Rule{
	Name: "server-field-harmful", Category: finding.ServerField, Severity: finding.Error,
	Summary: "The file has a field that belongs to one cluster and makes an apply fail or do damage.",
	Impact:  "applying the file to another cluster, or a second time, fails or does damage",
	Help:    removeServerField,
	Details: "These are `uid`, `resourceVersion`, `managedFields`, `ownerReferences`, `deletionTimestamp` and " +
		"`deletionGracePeriodSeconds`. They usually come from `kubectl get -o yaml`. Each finding says what its field does.\n\n" +
		"Where a file with `resourceVersion` was already applied client-side, the cleaned file fails with " +
		"\"must be specified for an update\". Server-side apply does not have that trap.",
}

var serverFieldStale = &Rule{
	Name: "server-field-stale", Category: finding.ServerField, Severity: finding.Warning,
	Summary: "The file has a field that only describes one cluster at one moment.",
	Impact:  "it misleads readers and clutters diffs",
	Help:    removeServerField,
	Details: "These are `generation`, `selfLink`, a real `creationTimestamp`, kubectl's last-applied annotation, " +
		"the server's cleanup finalizer and a filled `status`.",
}

var generatorStub = &Rule{
	Name: "generator-stub", Category: finding.ServerField, Severity: finding.Notice,
	Summary: "The file has an empty placeholder for a server-side field.",
	Impact:  "the server ignores it",
	Help:    "upgrade the generator, or run `crdgate fix` on its output",
	Details: "Older releases of controller-gen write `creationTimestamp: null` and an empty `status` block.",
}

var ruleForHarm = map[crd.Harm]*Rule{
	crd.BreaksApply:   serverFieldHarmful,
	crd.Misleading:    serverFieldStale,
	crd.GeneratorStub: generatorStub,
}

func serverFields(c *crd.CRD) (faults []fault) {
	for _, field := range crd.ServerFields(c.Doc) {
		message := "is a server-side field"
		if field.Harm == crd.GeneratorStub {
			message = "is an empty placeholder for a server-side field"
		}
		for _, found := range faultsAt(ruleForHarm[field.Harm], c, field.Own, message) {
			found.Impact, found.Fix = field.OnApply, fix.Removal(c.Doc, field.Path)
			faults = append(faults, found)
		}
	}
	return faults
}
