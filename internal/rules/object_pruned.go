package rules

import "github.com/crdgate/crdgate/internal/finding"

var objectPruned = &Rule{
	Name: "object-pruned", Category: finding.UserObject, Severity: finding.Error,
	Summary: "One of your objects loses a field.",
	Impact:  "strict clients such as kubectl are refused, and other writes destroy the value",
	Help:    "move the value to the field that replaces it, or remove it",
	Details: aboutObjects,
}
