package sample

import (
	"math"
	"math/big"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/crdgate/crdgate/internal/celexpr"
	"github.com/crdgate/crdgate/internal/logic"
	"github.com/crdgate/crdgate/internal/schema"
)

// Keyword is one keyword of a schema, as a statement about a value that is present.
type Keyword struct {
	Name string
	// Of returns what the keyword of a node demands of a slot.
	Of func(node *schema.Node, slot *logic.Slot) logic.Formula
}

// ValueKeywords are those that speak of the value itself, and not of its fields.
var ValueKeywords = []Keyword{
	{"enum", enum},
	{"minimum", func(n *schema.Node, slot *logic.Slot) logic.Formula {
		return numberLimit(slot, slot.AtLeast, n.Keywords.Minimum, n.Keywords.ExclusiveMinimum)
	}},
	{"maximum", func(n *schema.Node, slot *logic.Slot) logic.Formula {
		return numberLimit(slot, slot.AtMost, n.Keywords.Maximum, n.Keywords.ExclusiveMaximum)
	}},
	{"multipleOf", multipleOf},
	sizeLimit("minLength", schema.String, (*logic.Slot).SizeAtLeast, func(n *schema.Node) *int64 { return n.Keywords.MinLength }),
	sizeLimit("maxLength", schema.String, (*logic.Slot).SizeAtMost, func(n *schema.Node) *int64 { return n.Keywords.MaxLength }),
	sizeLimit("minItems", schema.Array, (*logic.Slot).SizeAtLeast, func(n *schema.Node) *int64 { return n.Keywords.MinItems }),
	sizeLimit("maxItems", schema.Array, (*logic.Slot).SizeAtMost, func(n *schema.Node) *int64 { return n.Keywords.MaxItems }),
	sizeLimit("minProperties", schema.Object, (*logic.Slot).SizeAtLeast, func(n *schema.Node) *int64 { return n.Keywords.MinProperties }),
	sizeLimit("maxProperties", schema.Object, (*logic.Slot).SizeAtMost, func(n *schema.Node) *int64 { return n.Keywords.MaxProperties }),
	{"pattern", matchesPattern},
	{"format", format},
	{"x-kubernetes-list-type", uniqueness},
}

// enum refuses null even if it lists it, as the server does.
func enum(node *schema.Node, slot *logic.Slot) logic.Formula {
	values := node.Enum()
	if len(values) == 0 {
		return logic.True
	}
	return slot.Among(slices.DeleteFunc(values, func(value any) bool { return value == nil })...)
}

func numberLimit(slot *logic.Slot, within func(*big.Rat, bool) logic.Formula, limit *float64, exclusive bool) logic.Formula {
	if limit == nil {
		return logic.True
	}
	return slot.If(schema.Number, within(logic.Rational(*limit), exclusive))
}

func multipleOf(node *schema.Node, slot *logic.Slot) logic.Formula {
	switch factor := node.Keywords.MultipleOf; {
	case factor == nil:
		return logic.True
	case *factor <= 0:
		return slot.Is(^schema.Number)
	default:
		return slot.If(schema.Number, slot.MultipleOf(logic.Rational(*factor)))
	}
}

func sizeLimit(name string, kinds schema.Kinds, within func(*logic.Slot, schema.Kinds, int) logic.Formula, limit func(*schema.Node) *int64) Keyword {
	return Keyword{name, func(node *schema.Node, slot *logic.Slot) logic.Formula {
		if limit(node) == nil {
			return logic.True
		}
		return slot.If(kinds, within(slot, kinds, int(*limit(node))))
	}}
}

func matchesPattern(node *schema.Node, slot *logic.Slot) logic.Formula {
	if node.Pattern() == nil {
		return logic.True
	}
	return slot.If(schema.String, slot.Matches(node.Pattern()))
}

func format(node *schema.Node, slot *logic.Slot) logic.Formula {
	if format, ok := node.StringFormat(); ok {
		return slot.If(schema.String, slot.HasFormat(format))
	}
	between := func(least, most any) logic.Formula {
		return logic.And(
			slot.If(schema.Number, slot.AtLeast(logic.Rational(least), false)),
			slot.If(schema.Number, slot.AtMost(logic.Rational(most), false)))
	}
	switch node.Keywords.Type + " " + node.Keywords.Format {
	case "integer int32":
		return between(int64(math.MinInt32), int64(math.MaxInt32))
	case "number float":
		// The first magnitude that rounds to infinity as a float32.
		const overflow = 0x1.ffffffp127
		return between(math.Nextafter(-overflow, 0), math.Nextafter(overflow, 0))
	}
	return logic.True
}

func uniqueness(node *schema.Node, slot *logic.Slot) logic.Formula {
	if node.ListType() == "atomic" && !node.Keywords.UniqueItems {
		return logic.True
	}
	return slot.If(schema.Array, logic.Every(slot, func(a *logic.Slot) logic.Formula {
		return logic.Every(slot, func(b *logic.Slot) logic.Formula {
			if a == b {
				return logic.True
			}
			return logic.Not(sameIdentity(node, a, b))
		})
	}))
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

// Required holds unless the slot is an object without the field. owner is the schema that may fill it in.
func Required(owner *schema.Node, slot *logic.Slot, name string) logic.Formula {
	return slot.If(schema.Object, slot.FieldUnder(owner, name).Is(schema.Present))
}

// Rule returns what a node's CEL rule demands of a slot. A rule that does not
// parse demands nothing: no server takes such a CRD, which is reported by itself.
func Rule(node *schema.Node, index int, slot *logic.Slot) logic.Formula {
	validation := node.Keywords.XValidations[index]
	rule, err := celexpr.Parse(validation.Rule)
	if err != nil {
		return logic.True
	}
	return rule.Holds(slot, node, ptr.Deref(validation.OptionalOldSelf, false))
}
