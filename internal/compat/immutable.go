package compat

import (
	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// followsFromImmutability reports whether a transition rule passes every update because the old value could not change.
// The search alone cannot show that, as it does not match up the elements of two equal lists.
func (c *comparison) followsFromImmutability(p *position, rule *celexpr.Rule) bool {
	if !p.wasImmutable() || len(p.retyped) > 0 || p.before.Holds(ignoresOrder) {
		return false
	}
	search := constraints.NewSearch(c.cache)
	value := search.Root(p.before)
	refused := solver.And(value.Is(schema.Present), p.isSpared(value), solver.Not(rule.HoldsUnchanged(value, p.after)))
	return search.Solve(refused, func(*solver.Model) bool { return true }) == solver.Impossible
}

func (p *position) wasImmutable() bool {
	return p != nil && (p.alreadyHad(validationRule{Rule: "self == oldSelf"}) || p.alreadyHad(validationRule{Rule: "oldSelf == self"}) || p.parent.wasImmutable())
}

// ignoresOrder reports whether a node is a set or a list with keys, which equal themselves in any order.
func ignoresOrder(node *schema.Node) bool {
	return node.ListType() == "set" || node.ListType() == "map"
}
