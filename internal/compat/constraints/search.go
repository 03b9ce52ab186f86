// Package constraints states what a schema accepts as formulas, so that a search
// can build small values that it accepts. It knows nothing of differences.
package constraints

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// NewSearch returns a search for values, as they are after defaulting, that the schemas of their slots accept.
func NewSearch(cache *solver.Cache) *solver.Search {
	return NewPartialSearch(cache, func(*solver.Slot, *apiextensions.ValidationRule) bool { return true })
}

// NewPartialSearch is NewSearch with only those CEL rules that heeds picks when it meets them on a slot.
func NewPartialSearch(cache *solver.Cache, heeds func(*solver.Slot, *apiextensions.ValidationRule) bool) *solver.Search {
	return solver.NewSearch(func(slot *solver.Slot) solver.Formula { return accepted(slot, heeds) }, cache)
}

// accepted returns what a slot's own schema demands once the slot is present.
// Its fields bring in their schemas when they turn out to be present themselves.
func accepted(slot *solver.Slot, heeds func(*solver.Slot, *apiextensions.ValidationRule) bool) solver.Formula {
	node := slot.Node
	parts := []solver.Formula{ownDemands(node, node, slot), withinIdentities(node, slot)}
	for _, name := range node.DefaultedNames() {
		parts = append(parts, Required(node, slot, name))
	}
	if node.Implied != nil {
		parts = append(parts, Satisfies(node.Implied, node, slot))
	}
	for i := range node.Keywords.XValidations {
		if heeds(slot, &node.Keywords.XValidations[i]) {
			parts = append(parts, Rule(node, i, slot))
		}
	}
	if list := slot.Parent(); list != nil && list.Node.ListType() == "map" {
		// The server finds an item's earlier state by its keys.
		if prior := slot.Prior(); prior != nil {
			parts = append(parts, solver.Implies(prior.Is(schema.Present), sameIdentity(list.Node, slot, prior)))
		}
	}
	return solver.And(parts...)
}
