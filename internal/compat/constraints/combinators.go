package constraints

import (
	"cmp"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// Combinator is one of the keywords that combine schemas.
type Combinator struct {
	Name string
	// Branches returns the schemas that a node combines this way.
	Branches func(*schema.Node) []*schema.Node
	combine  func(...solver.Formula) solver.Formula
}

// Combinators are all of them.
var Combinators = []Combinator{
	{"allOf", func(n *schema.Node) []*schema.Node { return n.AllOf }, solver.And},
	{"anyOf", func(n *schema.Node) []*schema.Node { return n.AnyOf }, solver.Or},
	{"oneOf", func(n *schema.Node) []*schema.Node { return n.OneOf }, func(parts ...solver.Formula) solver.Formula {
		return solver.And(solver.Or(parts...), solver.Not(solver.AtLeast(2, parts...)))
	}},
	{"not", func(n *schema.Node) []*schema.Node { return n.Not }, func(parts ...solver.Formula) solver.Formula {
		return solver.Not(parts[0])
	}},
}

// Of returns what the combinator of a node demands of a slot. owner is the
// schema outside all combinators for the same value. Null skips combinators.
func (c Combinator) Of(node, owner *schema.Node, slot *solver.Slot) solver.Formula {
	var parts []solver.Formula
	for _, branch := range c.Branches(node) {
		parts = append(parts, Satisfies(branch, owner, slot))
	}
	if parts == nil {
		return solver.True
	}
	return solver.Or(c.combine(parts...), slot.Is(schema.Null))
}

// Satisfies spells out all that a branch of a combinator demands of a slot that is present, down to its leaves.
func Satisfies(branch, owner *schema.Node, slot *solver.Slot) solver.Formula {
	if branch == schema.Anything {
		return solver.True
	}
	parts := []solver.Formula{slot.Is(branch.Kinds), ownDemands(branch, owner, slot)}
	for _, name := range branch.FieldNames() {
		field := slot.FieldUnder(owner, name)
		parts = append(parts, solver.Or(field.Is(schema.Absent),
			solver.And(field.Is(schema.Present), Satisfies(branch.Fields[name], cmp.Or(owner.Field(name), schema.Anything), field))))
	}
	if branch.Items != nil && branch.Items != schema.Anything {
		parts = append(parts, slot.If(schema.Array, solver.Every(slot, func(item *solver.Slot) solver.Formula {
			return Satisfies(branch.Items, cmp.Or(owner.Items, schema.Anything), item)
		})))
	}
	if branch.Rest != nil && branch.Rest != schema.Anything {
		parts = append(parts, slot.If(schema.Object, solver.Every(slot, func(value *solver.Slot) solver.Formula {
			if name, named := value.Name(); named && branch.Fields[name] != nil {
				return solver.True
			}
			return Satisfies(branch.Rest, cmp.Or(owner.Rest, schema.Anything), value)
		})))
	}
	return solver.And(parts...)
}

// ownDemands returns what a node demands of a slot, short of its type, its rules and the schemas of its fields.
func ownDemands(node, owner *schema.Node, slot *solver.Slot) solver.Formula {
	var parts []solver.Formula
	for _, keyword := range ValueKeywords {
		parts = append(parts, keyword.Of(node, slot))
	}
	for _, name := range node.Keywords.Required {
		parts = append(parts, Required(owner, slot, name))
	}
	for _, combinator := range Combinators {
		parts = append(parts, combinator.Of(node, owner, slot))
	}
	return solver.And(parts...)
}
