package compat

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/schema"
)

// step is how a position is reached from its parent.
type step int

const (
	toField step = iota
	toItem
	// toRest leads to the values of the keys that neither schema declares.
	toRest
)

// position is a place in an object, with its schema on either side. A schema is nil where that side prunes the place.
type position struct {
	before, after *schema.Node

	parent *position
	step   step
	name   string
	// oldRoot and newRoot, set on the root alone, are where the documents have the schemas.
	oldRoot, newRoot manifest.Path

	// defaulted names the fields that lead to a new field with a default. The empty name stands for any way there.
	defaulted []string
	// retyped names the fields that lead to a value with another meaning in CEL. The empty name stands for any way there.
	retyped []string
}

func (p *position) child(name string) *position {
	return &position{before: p.before.Field(name), after: p.after.Field(name), parent: p, step: toField, name: name}
}

func (p *position) items() *position {
	return &position{before: p.before.Items, after: p.after.Items, parent: p, step: toItem}
}

func (p *position) rest() *position {
	return &position{before: p.before.Rest, after: p.after.Rest, parent: p, step: toRest}
}

// nodeIn returns what a third schema declares for the position, or nil.
func (p *position) nodeIn(root *schema.Node) *schema.Node {
	if p.parent == nil {
		return root
	}
	switch owner := p.parent.nodeIn(root); {
	case owner == nil:
		return nil
	case p.step == toItem:
		return owner.Items
	case p.step == toRest:
		return owner.Rest
	default:
		return owner.Fields[p.name]
	}
}

// kinds returns those that both schemas take here.
func (p *position) kinds() schema.Kinds {
	if p.step == toItem {
		return p.before.Kinds & p.after.Kinds
	}
	return p.before.KindsAsField() & p.after.KindsAsField()
}

func (p *position) gainsDefaults() bool {
	return len(p.defaulted) > 0
}

// declares reports whether either schema has a field of its own for a key.
func (p *position) declares(name string) bool {
	return p.before.Fields[name] != nil || p.after.Fields[name] != nil
}

// nearestName returns the name of the closest field at or above the position.
func (p *position) nearestName() string {
	if p.step != toField {
		return p.parent.nearestName()
	}
	return p.name
}

// field returns the position as findings name it.
func (p *position) field() string {
	var text string
	for ; p.parent != nil; p = p.parent {
		text = map[step]string{toField: "." + p.name, toItem: "[*]", toRest: ".*"}[p.step] + text
	}
	return cmp.Or(text, ".")
}

func (p *position) oldPath(keyword ...string) manifest.Path {
	if p.parent == nil {
		return crd.Join(p.oldRoot, keyword...)
	}
	return slices.Concat(p.parent.oldPath(), p.keysUnder(p.parent.before), keyword)
}

func (p *position) newPath(keyword ...string) manifest.Path {
	if p.parent == nil {
		return crd.Join(p.newRoot, keyword...)
	}
	return slices.Concat(p.parent.newPath(), p.keysUnder(p.parent.after), keyword)
}

// keysUnder returns the keys that lead from a parent's schema to where it has, or would have, the position's.
func (p *position) keysUnder(parent *schema.Node) manifest.Path {
	switch {
	case p.step == toItem:
		return manifest.Path{"items"}
	case p.step == toRest, parent.Fields[p.name] == nil && parent.Rest != nil && !parent.Rest.Undeclared:
		return manifest.Path{"additionalProperties"}
	}
	return manifest.Path{"properties", p.name}
}

// goal is a statement about the value at some position.
type goal func(*solver.Slot) solver.Formula

// fromRoot turns a goal for the position into one for a whole object. onTheWay adds a goal at each ancestor.
func (p *position) fromRoot(inner goal, onTheWay func(*position) goal) goal {
	if p.parent == nil {
		return inner
	}
	return p.parent.fromRoot(func(container *solver.Slot) solver.Formula {
		return solver.And(p.within(container, inner), onTheWay(p.parent)(container))
	}, onTheWay)
}

// within holds when a container has a value at the position that satisfies inner.
func (p *position) within(container *solver.Slot, inner goal) solver.Formula {
	switch p.step {
	case toField:
		field := container.Field(p.name)
		return solver.And(field.Is(schema.Present), inner(field))
	case toItem:
		return solver.And(container.Is(schema.Array), solver.Some(container, inner))
	}
	var declared []any
	for _, name := range p.parent.after.FieldNames() {
		declared = append(declared, name)
	}
	return solver.And(container.Is(schema.Object), solver.Some(container, func(value *solver.Slot) solver.Formula {
		if name, named := value.Name(); named {
			return solver.And(solver.Truth(!p.parent.declares(name)), inner(value))
		}
		return solver.And(solver.Not(value.Key().Among(declared...)), inner(value))
	}))
}

// occurrences returns where an object has the position. A field counts even if it is absent, as long as its parent is there.
func (p *position) occurrences(object map[string]any) (found []occurrence) {
	if p.parent == nil {
		return []occurrence{{}}
	}
	for _, above := range p.parent.occurrences(object) {
		container, _ := above.in(object)
		fields, isObject := container.(map[string]any)
		items, _ := container.([]any)
		var keys []string
		switch {
		case p.step == toItem:
			for i := range items {
				keys = append(keys, strconv.Itoa(i))
			}
		case p.step == toRest:
			keys = slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), p.parent.declares)
		case isObject:
			keys = []string{p.name}
		}
		for _, key := range keys {
			found = append(found, append(slices.Clip(above), occurrenceStep{key, p.step == toItem}))
		}
	}
	return found
}
