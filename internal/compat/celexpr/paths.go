package celexpr

import (
	"cmp"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// pathOf translates an expression that only walks from a variable into its value.
func (s scope) pathOf(e ast.Expr) (cases, bool) {
	step := func(from ast.Expr, key term, optionally bool) (cases, bool) {
		start, ok := s.pathOf(from)
		if !ok {
			return nil, false
		}
		return start.then(func(t term) (cases, bool) { return descend(t, key, optionally) })
	}
	name, args := callOf(e)
	switch {
	case e.Kind() == ast.IdentKind:
		value, ok := s.variables[e.AsIdent()]
		return value, ok
	case e.Kind() == ast.SelectKind:
		return step(e.AsSelect().Operand(), constant{e.AsSelect().FieldName()}, false)
	case name == operators.OptSelect, name == operators.Index, name == operators.OptIndex:
		key, _ := s.knownValue(args[1])
		if only, ok := only[term](key); ok {
			return step(args[0], only, name != operators.Index)
		}
	case name == "value" && len(args) == 1:
		if start, ok := s.pathOf(args[0]); ok {
			return start.then(func(t term) (cases, bool) {
				at, ok := t.(optional)
				return cases{{at.filled, at.slotRef}}, ok
			})
		}
	}
	return nil, false
}

// descend looks a key up. Below an optional, every step is optional.
func descend(from, key term, optionally bool) (cases, bool) {
	parent, ok := from.(slotRef)
	reached, steps := solver.True, 0
	if above, isOptional := from.(optional); isOptional {
		parent, reached, steps, optionally, ok = above.slotRef, above.filled, above.steps, true, true
	}
	if !ok {
		return nil, false
	}
	child, there, ok := parent.lookUp(key)
	if !ok {
		return nil, false
	}
	if optionally {
		return always(optional{child, solver.And(reached, there), steps + 1}), true
	}
	return cases{{there, child}}, true
}

// lookUp returns the value under a key or index, and when CEL finds a value there.
func (p slotRef) lookUp(key term) (child slotRef, there solver.Formula, ok bool) {
	visible := schema.Present
	switch key := key.(type) {
	case constant:
		if index, isIndex := key.value.(int64); isIndex && index >= 0 && index < maxIndex {
			child = slotRef{p.slot.Item(int(index)), p.node.Items}
		} else if name, isName := key.value.(string); isName {
			if !p.isMap() {
				// To CEL, a field of an object that is null is not there.
				name, _ = apiservercel.Unescape(name)
				visible = schema.NonNull
				if p.node.Fields[name] == nil && !p.node.Undeclared {
					// Only dyn lets a rule name such a key, and CEL does not see it even if it is kept.
					return slotRef{}, nil, false
				}
			}
			child = slotRef{p.slot.FieldUnder(p.node, name), p.node.Field(name)}
		}
	case slotRef:
		if element := p.slot.ElementWithKey(key.slot); element != nil {
			child = p.element(element)
		}
	}
	if child.slot == nil {
		return slotRef{}, nil, false
	}
	child.node = cmp.Or(child.node, schema.Anything)
	return child, child.slot.Is(visible), true
}

// maxIndex keeps a rule from asking for a list longer than the search builds item by item.
const maxIndex = 16

func (p slotRef) isMap() bool {
	return p.node.Keywords.AdditionalProperties != nil && len(p.node.Fields) == 0
}

func (p slotRef) isList() bool {
	return p.node.Kinds&^schema.Null == schema.Array
}

func (p slotRef) element(slot *solver.Slot) slotRef {
	if p.isList() {
		return slotRef{slot, p.node.Items}
	}
	return slotRef{slot, cmp.Or(p.node.Rest, schema.Anything)}
}

// iterated returns what a macro's variable stands for: an item of a list, or a key of a map.
func (p slotRef) iterated(element *solver.Slot) slotRef {
	if p.isList() {
		return p.element(element)
	}
	return slotRef{element.Key(), element.Key().Node}
}

// Type returns the CEL type of a node's strings if that is not string.
func Type(node *schema.Node) string {
	if node.Keywords.Type != "string" {
		return ""
	}
	return typeOfFormat[node.Keywords.Format]
}

var typeOfFormat = map[string]string{
	"duration": types.DurationType.TypeName(), "byte": types.BytesType.TypeName(),
	"date": types.TimestampType.TypeName(), "date-time": types.TimestampType.TypeName(),
}
