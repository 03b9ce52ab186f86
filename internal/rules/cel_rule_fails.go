package rules

import (
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
)

var celRuleFails = &Rule{
	Name: "cel-rule-fails", Category: finding.Risk, Severity: finding.Warning,
	Summary: "A new CEL rule reads an optional field without has(), and so fails to evaluate.",
	Impact:  "an object that leaves the field out is refused with \"no such key\", although the schema allows it",
	Help:    "guard the read with has(), or make the field required or give it a default",
	Details: "The witness is an object that the rest of the CRD accepts, its other rules included. It always has a `spec`. " +
		"A rule is new unless some version had it on the same field. One that refuses objects of the old CRD is reported as breaking instead.",
	includesNewCRDs: true,
	compare: func(p *pass) {
		var before *crd.CRD
		if p.old != nil {
			before = p.old.CRD
		}
		for _, d := range compat.FailingRules(&apiserver.Server{Budget: p.shared.warningsBudget.NewPair()}, before, p.new.CRD) {
			isBreak := func(other compat.Difference) bool {
				return other.Kind < compat.ChangeUndecided && other.Version == d.Version && slices.Equal(other.Path, d.Path)
			}
			// No server evaluates the rules of a CRD that it does not install.
			if (p.old == nil || !slices.ContainsFunc(p.judgement().Differences, isBreak)) && len(p.new.refusals()) == 0 {
				p.report(draft{path: d.Path, version: d.Version, field: d.Field, message: d.Message, witness: d.Witness, change: d.Site(), op: d.Change})
			}
		}
	},
}
