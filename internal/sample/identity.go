package sample

import (
	"cmp"

	"github.com/crdgate/crdgate/internal/logic"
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

func uniqueness(node *schema.Node, slot *logic.Slot) logic.Formula {
	if uniquenessSetting(node) == "" {
		return logic.True
	}
	distinct := logic.Every(slot, func(a *logic.Slot) logic.Formula {
		return logic.Every(slot, func(b *logic.Slot) logic.Formula {
			if a == b {
				return logic.True
			}
			return logic.Not(sameIdentity(node, a, b))
		})
	})
	return slot.If(schema.Array, distinct)
}

// withinIdentities limits a list to as many items as its enums can tell apart.
// That follows from uniqueness, but the search cannot count so far.
func withinIdentities(list *schema.Node, slot *logic.Slot) logic.Formula {
	if uniquenessSetting(list) == "" || list.Items == nil {
		return logic.True
	}
	identities := len(list.Items.Keywords.Enum)
	if list.ListType() == "map" {
		identities = 1
		for _, name := range list.Keywords.XListMapKeys {
			identities *= len(cmp.Or(list.Items.Field(name), schema.Anything).Keywords.Enum)
		}
	}
	if identities <= 0 {
		return logic.True
	}
	return slot.If(schema.Array, slot.SizeAtMost(schema.Array, identities))
}

// sameIdentity holds when a list would take two items for one.
func sameIdentity(list *schema.Node, a, b *logic.Slot) logic.Formula {
	if list.ListType() != "map" || list.Items == nil {
		return logic.Equal(a, b)
	}
	var keys []logic.Formula
	for _, key := range list.Keywords.XListMapKeys {
		keys = append(keys, logic.Alike(a.FieldUnder(list.Items, key), b.FieldUnder(list.Items, key)))
	}
	return logic.And(keys...)
}
