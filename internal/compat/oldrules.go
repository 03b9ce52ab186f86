package compat

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
)

// oldRules decides which CEL rules of the old schema a search takes into account.
//
// It starts with those that share an input with the change, and adds the others only when the
// server refuses a candidate for them. Leaving rules out admits more objects, so a proof of safety
// holds all the same. It saves time, and a rule that is hard to satisfy cannot hide a break beside it.
type oldRules struct {
	// inputs are the paths, from the root of an object, that the change looks at.
	inputs [][]string
	// met are the rules of the nodes that searches have come across, in that order.
	met       []*oldRule
	byAddress map[*validationRule]*oldRule
	useAll    bool
	// near is the index of the changed rule, which its old form most likely has too.
	near int
}

type oldRule struct {
	*validationRule
	// path leads to the rule's node, and inputs to what it looks at.
	path   []string
	inputs [][]string
	isUsed bool
}

// newSearch returns a search for values at a path that heeds the rules in use.
func (r *oldRules) newSearch(cache *solver.Cache, base []string) *solver.Search {
	return constraints.NewPartialSearch(cache, func(slot *solver.Slot, rule *validationRule) bool {
		return r.meet(base, slot, rule).isUsed || r.useAll
	})
}

func (r *oldRules) meet(base []string, slot *solver.Slot, rule *validationRule) *oldRule {
	if known := r.byAddress[rule]; known != nil {
		return known
	}
	met := &oldRule{validationRule: rule, path: slices.Concat(base, pathOfSlot(slot))}
	met.inputs = inputsOf(*rule, met.path)
	met.isUsed = shareInput(met.inputs, r.inputs) && r.isNear(slot.Node.Keywords.XValidations, rule)
	if r.byAddress == nil {
		r.byAddress = map[*validationRule]*oldRule{}
	}
	r.met, r.byAddress[rule] = append(r.met, met), met
	return met
}

// maxRulesAtOnce is how many rules of one node a search starts with.
const maxRulesAtOnce = 16

func (r *oldRules) isNear(rules []validationRule, rule *validationRule) bool {
	first := max(0, min(r.near-maxRulesAtOnce/2, len(rules)-maxRulesAtOnce))
	for i := first; i < min(first+maxRulesAtOnce, len(rules)); i++ {
		if &rules[i] == rule {
			return true
		}
	}
	return false
}

func pathOfSlot(slot *solver.Slot) []string {
	parent := slot.Parent()
	if parent == nil {
		return nil
	}
	if name, named := slot.Name(); named && parent.Node.Fields[name] != nil {
		return append(pathOfSlot(parent), name)
	}
	return append(pathOfSlot(parent), celexpr.AnyElement)
}

// inputsOf returns the paths that a rule of the node at a path looks at. It has at least one.
func inputsOf(rule validationRule, path []string) (inputs [][]string) {
	if parsed, err := celexpr.Parse(rule.Rule); err == nil {
		for _, input := range parsed.Inputs() {
			inputs = append(inputs, slices.Concat(path, input))
		}
	}
	if inputs == nil {
		return [][]string{path}
	}
	return inputs
}

func shareInput(some, others [][]string) bool {
	return slices.ContainsFunc(some, func(a []string) bool {
		return slices.ContainsFunc(others, func(b []string) bool { return celexpr.Overlap(a, b) })
	})
}

func (r *oldRules) leavesOutSome() bool {
	return !r.useAll && slices.ContainsFunc(r.met, func(rule *oldRule) bool { return !rule.isUsed })
}

// useViolated adds the rules that some errors come from, and reports whether any of them is new.
func (r *oldRules) useViolated(errs field.ErrorList) (added bool) {
	for _, rule := range r.met {
		if !rule.isUsed && !r.useAll && slices.ContainsFunc(errs, func(err *field.Error) bool { return isErrorOf(rule.validationRule, err) }) {
			rule.isUsed, added = true, true
		}
	}
	return added
}

// linked returns the rules that share an input with the change, directly or through other rules.
func (r *oldRules) linked() map[*oldRule]bool {
	linked := map[*oldRule]bool{}
	for queue := [][][]string{r.inputs}; len(queue) > 0; queue = queue[1:] {
		for _, rule := range r.met {
			if !linked[rule] && shareInput(rule.inputs, queue[0]) {
				linked[rule], queue = true, append(queue, rule.inputs)
			}
		}
	}
	return linked
}

// useOnlyLinked makes later searches heed exactly those rules.
func (r *oldRules) useOnlyLinked() {
	linked := r.linked()
	r.useAll = false
	for _, rule := range r.met {
		rule.isUsed = linked[rule]
	}
}

// sourceOf reports whether an error may come from a rule that is linked to the change, and whether from one that is not.
func (r *oldRules) sourceOf(err *field.Error, linked map[*oldRule]bool) (fromLinked, fromOther bool) {
	for _, rule := range r.met {
		if isErrorOf(rule.validationRule, err) {
			fromLinked, fromOther = fromLinked || linked[rule], fromOther || !linked[rule]
		}
	}
	return fromLinked, fromOther
}
