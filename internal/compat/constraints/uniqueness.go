package constraints

import (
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

// withinIdentities limits a list or map to as many elements as can differ from each other.
// That follows from uniqueness, but the search builds too few elements to find that out.
func withinIdentities(node *schema.Node, slot *solver.Slot) solver.Formula {
	within, identity := schema.Array, func(item *solver.Slot) []*solver.Slot { return []*solver.Slot{item} }
	switch {
	case node.Rest != nil && len(node.Fields) == 0 && len(node.Keywords.XValidations) > 0:
		// Only a rule can limit the keys of a map.
		within, identity = schema.Object, func(value *solver.Slot) []*solver.Slot { return []*solver.Slot{value.Key()} }
	case uniquenessSetting(node) == "" || node.Items == nil:
		return solver.True
	case node.ListType() == "map":
		identity = func(item *solver.Slot) (keys []*solver.Slot) {
			for _, name := range node.Keywords.XListMapKeys {
				keys = append(keys, item.Field(name))
			}
			return keys
		}
	}
	capacity, ok := slot.Capacity(within, identity)
	if !ok {
		return solver.True
	}
	return slot.If(within, slot.SizeAtMost(within, capacity))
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
