package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var transitionRuleTightened = &Rule{
	Name: "transition-rule-tightened", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A new or changed CEL rule on oldSelf refuses updates that were accepted.",
	Impact:  "users and controllers can no longer make this change to an existing object",
	Help:    "accept this if the change never worked, or add the rule in a new API version",
	Details: "The witness is two objects: one to create, and one to update it to. Rules on `oldSelf` are never ratcheted.",
	compare: reportDifferences(compat.TransitionRuleTightened),
}
