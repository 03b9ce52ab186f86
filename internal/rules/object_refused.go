package rules

import "github.com/crdgate/crdgate/internal/finding"

var objectRefused = &Rule{
	Name: "object-refused", Category: finding.UserObject, Severity: finding.Error,
	Summary: "The new CRD refuses one of your objects for a reason that the old one did not have.",
	Impact:  "it can no longer be created, and where it is stored, edits to it may be refused",
	Help:    "mend the object, or keep the old CRD",
	Details: "The object is checked as a create. Validation ratcheting may let a stored one be applied again unchanged, " +
		"but not restored from a backup, nor applied to a new cluster.\n\n" + aboutObjects,
}
