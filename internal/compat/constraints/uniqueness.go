package constraints

import (
	"cmp"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

func uniquenessSetting(node *schema.Node) string {
	switch {
	case node.ListType() == "map":
		return node.ListStrategy()
	case node.ListType() == "set", node.Keywords.UniqueItems:
		return "set"
	}
	return ""
}

func uniqueness(node *schema.Node, slot *solver.Slot) solver.Formula {
	if uniquenessSetting(node) == "" {
		return solver.True
	}
	distinct := solver.Every(slot, func(a *solver.Slot) solver.Formula {
		return solver.Every(slot, func(b *solver.Slot) solver.Formula {
			if a == b {
				return solver.True
			}
			return solver.Not(sameIdentity(node, a, b))
		})
	})
	return slot.If(schema.Array, distinct)
}

// withinIdentities limits a list to as many items as its enums can tell apart.
// That follows from uniqueness, but the search builds too few items to find that out.
func withinIdentities(list *schema.Node, slot *solver.Slot) solver.Formula {
	if uniquenessSetting(list) == "" || list.Items == nil {
		return solver.True
	}
	identities := len(list.Items.Keywords.Enum)
	if list.ListType() == "map" {
		identities = 1
		for _, name := range list.Keywords.XListMapKeys {
			identities *= len(cmp.Or(list.Items.Field(name), schema.Anything).Keywords.Enum)
		}
	}
	if identities <= 0 {
		return solver.True
	}
	return slot.If(schema.Array, slot.SizeAtMost(schema.Array, identities))
}

// sameIdentity holds when two items are duplicates: equal in a set, or with equal keys in a list of type map.
func sameIdentity(list *schema.Node, a, b *solver.Slot) solver.Formula {
	if list.ListType() != "map" || list.Items == nil {
		return solver.Equal(a, b)
	}
	var keys []solver.Formula
	for _, key := range list.Keywords.XListMapKeys {
		keys = append(keys, solver.Alike(a.FieldUnder(list.Items, key), b.FieldUnder(list.Items, key)))
	}
	return solver.And(keys...)
}
