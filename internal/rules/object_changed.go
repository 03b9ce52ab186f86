package rules

import "github.com/crdgate/crdgate/internal/finding"

var objectChanged = &Rule{
	Name: "object-changed", Category: finding.UserObject, Severity: finding.Warning,
	Summary: "One of your objects reads back with another value in a field that the old CRD had.",
	Impact:  "its controller acts on a value that nobody chose",
	Help:    "set the field in the object",
	Details: "The default of a new field is no finding.\n\n" + aboutObjects,
}
