package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var celRuleTightened = &Rule{
	Name: "cel-rule-tightened", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A new or changed CEL rule refuses objects that were accepted.",
	Impact:  "such manifests are refused, and so are edits under the rule's field in stored objects",
	Help:    "limit the rule to new fields and values, guard optional fields with has(), or add it in a new API version",
	Details: "A rule that fails to evaluate, as on reading an absent field, refuses the object too, and is never ratcheted.\n\n" + ratchetedObject,
	compare: reportDifferences(compat.CELRuleTightened),
}
