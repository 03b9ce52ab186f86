package rules

import (
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
)

var serverFieldStale = &Rule{
	Name: "server-field-stale", Category: finding.ServerField, Severity: finding.Warning,
	Summary: "The file has a field that only describes one cluster at one moment.",
	Impact:  "it misleads readers and clutters diffs",
	Help:    removeServerField,
	Details: "These are `generation`, `selfLink`, a real `creationTimestamp`, kubectl's last-applied annotation, " +
		"the server's cleanup finalizer and a filled `status`.",
	lint: reportServerFields(crd.Misleading, "is a server-side field"),
}
