package sample

import (
	"cmp"

	"github.com/crdgate/crdgate/internal/logic"
	"github.com/crdgate/crdgate/internal/schema"
)

// Combinator is one of the keywords that combine schemas.
type Combinator struct {
	Name string
	// Branches returns the schemas that a node combines this way.
	Branches func(*schema.Node) []*schema.Node
	combine  func(...logic.Formula) logic.Formula
}

// Combinators are all of them.
var Combinators = []Combinator{
	{"allOf", func(n *schema.Node) []*schema.Node { return n.AllOf }, logic.And},
	{"anyOf", func(n *schema.Node) []*schema.Node { return n.AnyOf }, logic.Or},
	{"oneOf", func(n *schema.Node) []*schema.Node { return n.OneOf }, func(parts ...logic.Formula) logic.Formula {
		return logic.And(logic.Or(parts...), logic.Not(logic.AtLeast(2, parts...)))
	}},
	{"not", func(n *schema.Node) []*schema.Node { return n.Not }, func(parts ...logic.Formula) logic.Formula {
		return logic.Not(parts[0])
	}},
}

// Of returns what the combinator of a node demands of a slot. owner is the
// schema outside all combinators for the same place. Null skips combinators.
func (c Combinator) Of(node, owner *schema.Node, slot *logic.Slot) logic.Formula {
	var parts []logic.Formula
	for _, branch := range c.Branches(node) {
		parts = append(parts, Satisfies(branch, owner, slot))
	}
	if parts == nil {
		return logic.True
	}
	return logic.Or(c.combine(parts...), slot.Is(schema.Null))
}

// Satisfies spells out all that a branch of a combinator demands of a slot that is present, down to its leaves.
func Satisfies(branch, owner *schema.Node, slot *logic.Slot) logic.Formula {
	if branch == schema.Anything {
		return logic.True
	}
	parts := []logic.Formula{slot.Is(branch.Kinds), ownDemands(branch, owner, slot)}
	for _, name := range branch.FieldNames() {
		field := slot.FieldUnder(owner, name)
		parts = append(parts, logic.Or(field.Is(schema.Absent),
			logic.And(field.Is(schema.Present), Satisfies(branch.Fields[name], cmp.Or(owner.Field(name), schema.Anything), field))))
	}
	if branch.Items != nil && branch.Items != schema.Anything {
		parts = append(parts, slot.If(schema.Array, logic.Every(slot, func(item *logic.Slot) logic.Formula {
			return Satisfies(branch.Items, cmp.Or(owner.Items, schema.Anything), item)
		})))
	}
	if branch.Rest != nil && branch.Rest != schema.Anything {
		parts = append(parts, slot.If(schema.Object, logic.Every(slot, func(value *logic.Slot) logic.Formula {
			if name, named := value.Name(); named && branch.Fields[name] != nil {
				return logic.True
			}
			return Satisfies(branch.Rest, cmp.Or(owner.Rest, schema.Anything), value)
		})))
	}
	return logic.And(parts...)
}

// ownDemands returns what a node demands of a slot, short of its type, its rules and the schemas of its fields.
func ownDemands(node, owner *schema.Node, slot *logic.Slot) logic.Formula {
	var parts []logic.Formula
	for _, keyword := range ValueKeywords {
		parts = append(parts, keyword.Of(node, slot))
	}
	for _, name := range node.Keywords.Required {
		parts = append(parts, Required(owner, slot, name))
	}
	for _, combinator := range Combinators {
		parts = append(parts, combinator.Of(node, owner, slot))
	}
	return logic.And(parts...)
}
