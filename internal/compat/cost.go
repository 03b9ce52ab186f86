package compat

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/solver"
)

// judgesCostAt is stricter than isInFocus, since what a rule costs says nothing about the values above and below it.
func (c *comparison) judgesCostAt(p *pair) bool {
	return c.scope == nil && (c.focus == nil || slices.Contains(c.focus, p.FieldPath()))
}

// judgeCost tries a rule that is true of all old values on the largest of them, if the server may give up on it there.
// cost is the estimate for one value.
func (c *comparison) judgeCost(rule newRule, cost uint64) (found *record) {
	costsMore := sync.OnceValue(func() bool { return !replacesDearerRule(rule.at, cost) })
	if cost > apiserver.CallCostLimit && c.provedCost(rule) > apiserver.CallCostLimit {
		// The largest value need not be the dearest, so its passing does not clear a rule whose estimate is too high.
		found = c.judgeLargest(largest{rules: []newRule{rule}}, func(*proof) bool { return costsMore() })
	}
	if own := expenseOf(rule, cost); found == nil && (own.cost <= negligibleCost || costsMore()) {
		c.added = append(c.added, own)
	}
	return found
}

// judgeLargest blames the first rule if the server gives up on the largest object. If that passes, isInDoubt says whether that is no answer.
func (c *comparison) judgeLargest(size largest, isInDoubt func(*proof) bool) *record {
	rule := size.rules[0]
	o := rule.obligation("has a rule that may exceed the server's cost limit on large values, ", nil)
	// The server does not give the rule's own message then.
	o.refused, o.edit.RuleMessage = refusedForCost, ""
	if c.isUnreadable(o.oldPath, o.path) {
		return nil
	}
	p := c.newProof(o)
	result := c.tryLargestOnce(p, size)
	if result == Safe && isInDoubt(p) {
		result = Undecided
	}
	found := c.record(p, result)
	if found != nil && found.Kind != ChangeUndecided {
		found.Message = "refuses large values that were accepted, by exceeding the server's cost limit in the rule " + clip(rule.Canonical)
	}
	return found
}

// tried is the outcome of the largest values of one node, for one rule.
type tried struct {
	at      *pair
	rule    string
	outcome Outcome
}

// tryLargestOnce spares the further paths of a shared type, since each try takes seconds. A witness is still built for each.
func (c *comparison) tryLargestOnce(p *proof, size largest) Outcome {
	rule := size.rules[0]
	isAlike := func(t tried) bool {
		return t.rule == rule.Canonical && reflect.DeepEqual(t.at.Old.Keywords, rule.at.Old.Keywords) && reflect.DeepEqual(t.at.New.Keywords, rule.at.New.Keywords)
	}
	if at := slices.IndexFunc(c.tried, isAlike); at >= 0 && !size.repeats {
		return c.tried[at].outcome
	}
	if c.cache.Budget.IsSpent() {
		return Undecided
	}
	outcome := p.tryLargestInputs(size)
	// What a rule above allows here, it need not allow at another path.
	if !size.repeats && (outcome == Undecided || outcome == Safe && !p.isConstrainedFromAbove()) {
		c.tried = append(c.tried, tried{rule.at, rule.Canonical, outcome})
	}
	return outcome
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
func (p *proof) tryLargestInputs(size largest) Outcome {
	for pending := slices.Concat([][]string{pathBelow(nil, p.at)}, p.inputs); len(pending) > 0; {
		size.needed, pending = pending[0], pending[1:]
		sent, result := p.tryLargest(size)
		if result != Safe {
			return result
		}
		pending = slices.DeleteFunc(slices.Clone(pending), func(input []string) bool { return hasValueAt(sent, input) })
	}
	return Safe
}

// tryLargest sends the largest object that the old CRD accepts, and returns it. It tries that with long strings
// and with any, and halves its lists and maps until one can be built.
func (p *proof) tryLargest(size largest) (sent apiserver.Object, result Outcome) {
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
					p.oldRanOutOfBudget = p.oldRanOutOfBudget || slices.ContainsFunc(objections, isOutOfBudget)
					isRefined = p.rules.useViolated(objections)
					if len(objections) == 0 {
						sent = writes.sent()
					}
					// A search that finds its match early in a list finds it late in the reverse.
					if sent != nil && p.witness == nil && !size.repeats {
						reverseLists(sent)
						p.confirm(q, writes)
					}
					return true
				})
			}
			if p.witness != nil {
				return sent, Breaking
			} else if sent != nil {
				return sent, Safe
			}
		}
	}
	// An input that no old object has, such as a new field, costs nothing.
	if p.before.search(p.rules.newSearch(p.cache, nil), sequence{}, isNeeded, func(candidate) bool { return true }) == solver.Impossible && !p.before.hasUpdateOnlyStates() {
		return nil, Safe
	}
	return nil, Undecided
}
