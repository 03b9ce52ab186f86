package compat

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schemadiff"
)

// negligibleCost is a thousandth of what one request may spend. Only an object that was within that of the limit can be hurt by less.
const negligibleCost = apiserver.RequestCostLimit / 1000

// ruleCosts is the server's estimate of the rules of a new node.
type ruleCosts struct {
	each []apiserver.RuleEstimate
	// mayExhaustRequest says that they may together pass the limit of a request, and that the changed ones have a part in that.
	mayExhaustRequest bool
}

func estimateCosts(p *pair, before ruleSet) ruleCosts {
	costs := ruleCosts{each: estimateWithSizes(p, declaredSize)}
	var all, changed float64
	for i, estimate := range costs.each {
		cost := float64(estimate.MaxCost) * repetitions(p)
		if all += cost; !before.has(p.New.Keywords.XValidations[i]) {
			changed += cost
		}
	}
	costs.mayExhaustRequest = all > apiserver.RequestCostLimit && changed > negligibleCost
	return costs
}

// judgeCost tries a rule that is true of all old values on the largest of them, if the server may give up on it there.
func (c *comparison) judgeCost(rule newRule, costs ruleCosts) *record {
	if rule.index >= len(costs.each) {
		return nil
	}
	cost := costs.each[rule.index].MaxCost
	mayExhaustCall := cost > apiserver.CallCostLimit && c.provedCost(rule) > apiserver.CallCostLimit
	if !mayExhaustCall && (!costs.mayExhaustRequest || replacesDearerRule(rule.at, cost)) {
		return nil
	}
	o := rule.obligation("has a rule that may exceed the server's cost limit on large values, ", nil)
	// The server does not give the rule's own message then.
	o.refused, o.edit.RuleMessage = refusedForCost, ""
	size := largest{rule: rule, rules: []*celexpr.Rule{rule.Rule}}
	if costs.mayExhaustRequest {
		for _, other := range rule.at.New.Keywords.XValidations {
			if parsed, err := celexpr.Parse(other.Rule); err == nil {
				size.rules = append(size.rules, parsed)
			}
		}
		size.repeats = true
	}
	if c.isUnreadable(o.oldPath, o.path) {
		return nil
	}
	p := c.newProof(o)
	result := p.tryLargestInputs(size)
	// The largest value need not be the dearest, so its passing does not clear a rule whose estimate is too high.
	if result == safe && mayExhaustCall && !replacesDearerRule(rule.at, cost) {
		result = undecided
	}
	found := c.record(p, result)
	if found != nil && found.Kind != ChangeUndecided {
		found.Message = "refuses large values that were accepted, by exceeding the server's cost limit in the rule " + clip(rule.Canonical)
	}
	return found
}

// repetitions returns how many values the largest object has at a pair.
func repetitions(p *pair) float64 {
	switch {
	case p.Parent == nil:
		return 1
	case p.Step == schemadiff.ToItems:
		return repetitions(p.Parent) * float64(ptr.Deref(p.Parent.Old.Keywords.MaxItems, unboundedSize))
	case p.Step == schemadiff.ToRest:
		return repetitions(p.Parent) * float64(ptr.Deref(p.Parent.Old.Keywords.MaxProperties, unboundedSize))
	}
	return repetitions(p.Parent)
}

// replacesDearerRule reports whether a node lost a rule whose estimate was about as high or higher, and gained no more rules than it lost.
func replacesDearerRule(p *pair, cost uint64) bool {
	if len(p.New.Keywords.XValidations) > len(p.Old.Keywords.XValidations) {
		return false
	}
	kept := newRuleSet(p.New)
	for i, estimate := range estimateWithSizes(&pair{Old: p.Old, New: p.Old}, declaredSize) {
		if estimate.MaxCost+negligibleCost >= cost && !kept.has(p.Old.Keywords.XValidations[i]) {
			return true
		}
	}
	return false
}

func refusedForCost(err *field.Error, _, _ string) bool {
	return strings.Contains(err.Detail, "no further validation rules will be run")
}

// tryLargestInputs sends large objects until each input of the rule has been in one, since some may exclude others.
func (p *proof) tryLargestInputs(size largest) verdict {
	for pending := slices.Concat([][]string{pathBelow(nil, p.at)}, p.inputs); len(pending) > 0; {
		size.needed, pending = pending[0], pending[1:]
		sent, result := p.tryLargest(size)
		if result != safe {
			return result
		}
		pending = slices.DeleteFunc(slices.Clone(pending), func(input []string) bool { return hasValueAt(sent, input) })
	}
	return safe
}

// tryLargest sends the largest object that the old CRD accepts, and returns it. It tries that with long strings
// and with any, and halves its lists and maps until one can be built.
func (p *proof) tryLargest(size largest) (sent apiserver.Object, result verdict) {
	q := sequence{isBrief: true}
	if p.requests != anyWrite {
		q.updates = []update{anyChange}
	}
	isNeeded := func(object *solver.Slot) solver.Formula { return reaches(object, size.needed) }
	isLarge := func(object *solver.Slot) solver.Formula {
		parts := []solver.Formula{isNeeded(object), size.runsLoops(object), size.of(object, nil, maxLargestBytes)}
		if prior := object.Prior(); prior != nil {
			parts = append(parts, size.of(prior, nil, maxLargestBytes))
		}
		return solver.And(parts...)
	}
	for size.divisor = 1; size.divisor <= maxLargestSize; size.divisor *= 2 {
		for _, size.longStrings = range []bool{true, false} {
			// A refusal for an old rule that the search left out says nothing about the size.
			for isRefined := true; isRefined; {
				isRefined = false
				p.before.search(p.rules.newSearch(p.cache, nil), q, isLarge, func(writes candidate) bool {
					_, objections := p.confirm(q, writes)
					if isRefined = p.rules.useViolated(objections); len(objections) == 0 {
						sent = writes.sent()
					}
					// A search that finds its match early in a list finds it late in the reverse.
					if sent != nil && p.witness == nil {
						reverseLists(sent)
						p.confirm(q, writes)
					}
					return true
				})
			}
			if p.witness != nil {
				return sent, breaking
			} else if sent != nil {
				return sent, safe
			}
		}
	}
	// An input that no old object has, such as a new field, costs nothing.
	if p.before.search(p.rules.newSearch(p.cache, nil), sequence{}, isNeeded, func(candidate) bool { return true }) == solver.Impossible && !p.before.hasUpdateOnlyStates() {
		return nil, safe
	}
	return nil, undecided
}
