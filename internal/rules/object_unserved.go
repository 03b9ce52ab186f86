package rules

import "github.com/crdgate/crdgate/internal/finding"

var objectUnserved = &Rule{
	Name: "object-unserved", Category: finding.UserObject, Severity: finding.Error,
	Summary: "One of your objects is in a version, or of a kind, that is not served.",
	Impact:  "applying it fails with 404",
	Help:    "move the object to a served version",
	Details: "This also covers an object that the change adds in a version which the repository's CRD does not serve.\n\n" +
		"A stored object has no version of its own, so `preflight` goes by its `managedFields`, which say what version each client writes. " +
		"While they name a version that is gone from the CRD, every server-side apply of the object fails.\n\n" + aboutObjects,
}
