package rules

import (
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
)

var serverFieldHarmful = &Rule{
	Name: "server-field-harmful", Category: finding.ServerField, Severity: finding.Error,
	Summary: "The file has a field that belongs to one cluster and makes an apply fail or do damage.",
	Impact:  "applying the file to another cluster, or a second time, fails or does damage",
	Help:    removeServerField,
	Details: "These are `uid`, `resourceVersion`, `managedFields`, `ownerReferences`, `deletionTimestamp` and " +
		"`deletionGracePeriodSeconds`. They usually come from `kubectl get -o yaml`. Each finding says what its field does.\n\n" +
		"Where a file with `resourceVersion` was already applied client-side, the cleaned file fails with " +
		"\"must be specified for an update\". Server-side apply does not have that trap.",
	lint: reportServerFields(crd.BreaksApply, "is a server-side field"),
}
