package compat

import (
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

// loss suspects that objects lose what they have at a position.
func loss(kind Kind, lost *position, change string) suspicion {
	s := suspicion{
		kind: kind, change: change, exact: true,
		at: lost.parent,
		hurts: func(container *solver.Slot) solver.Formula {
			return lost.within(container, func(*solver.Slot) solver.Formula { return solver.True })
		},
		symptom: symptom{focus: lost, effects: []finding.Effect{finding.Pruned}},
		path:    lost.newPath(), oldPath: lost.oldPath(),
	}
	if lost.after == schema.Nothing {
		s.refused = refusedAtParent
	}
	return s
}

func (c *comparison) compareRemoved(p *position) {
	// The server keeps a resource's metadata whatever the schema says.
	if p.before == nil || p.before.Undeclared || p.parent.after.Metadata {
		return
	}
	if d := c.judge(loss(FieldRemoved, p, "is removed")); d != nil {
		d.Path = p.parent.newPath()
	}
}

// compareUndeclaredKeys looks at the keys that an object kept without declaring them.
func (c *comparison) compareUndeclaredKeys(p *position) {
	rest := p.rest()
	if p.after.Metadata || !p.kinds().Has(schema.Object) || rest.after != nil && rest.after != schema.Nothing {
		return
	}
	var s suspicion
	implied := slices.IndexFunc(p.before.FieldNames(), func(name string) bool {
		return p.before.Fields[name].Undeclared && p.after.Fields[name] == nil
	})
	switch {
	case rest.before != nil && rest.before != schema.Nothing:
		s = loss(UnknownFieldsPruned, rest, "now keeps only the keys that it declares")
		if rest.before == schema.Anything {
			s.path, s.oldPath = p.newPath(preserveUnknownFields), p.oldPath(preserveUnknownFields)
		}
	case implied >= 0:
		s = loss(UnknownFieldsPruned, p.child(p.before.FieldNames()[implied]), "is no longer part of an embedded resource, so it keeps only the keys that it declares")
		s.path, s.oldPath = p.newPath(embeddedResource), p.oldPath(embeddedResource)
	default:
		return
	}
	if s.field = p; !c.after.crd.Hides(p.newPath("additionalProperties")) {
		c.judge(s)
	}
}

// comparePruning reports once, and not for each object, that a whole CRD no longer keeps unknown fields.
func (c *comparison) comparePruning(root *position) {
	if c.after.crd.KeepsUnknownFields() {
		return
	}
	opened := root.leftOpen()
	if len(opened) == 0 {
		return
	}
	// An object that declares nothing shows the harm best, since it loses everything.
	freeForm := slices.DeleteFunc(slices.Clone(opened), func(p *position) bool { return !p.before.IsFreeForm() || !p.after.IsFreeForm() })
	change := "is now pruned: the old CRD kept undeclared fields everywhere"
	if len(freeForm) > 0 {
		var names []string
		for _, p := range freeForm {
			names = append(names, p.field())
		}
		change += fmt.Sprintf(", and all that was in %s is lost", list(names))
	}
	for _, p := range append(freeForm, opened...) {
		s := loss(UnknownFieldsPruned, p.rest(), change)
		s.field, s.path, s.oldPath = root, root.newPath(preserveUnknownFields), nil
		if c.judge(s) != nil {
			return
		}
	}
}

// leftOpen returns the objects at and below a position that lose their unknown fields because pruning is turned on.
func (p *position) leftOpen() (found []*position) {
	if p.before == nil || p.after == nil || p.before.Undeclared || p.after.Metadata {
		return nil
	}
	if p.kinds().Has(schema.Object) {
		if p.before.LeftOpen && p.after.Rest == nil {
			found = append(found, p)
		}
		for _, name := range p.before.FieldNames() {
			found = append(found, p.child(name).leftOpen()...)
		}
	}
	return slices.Concat(found, p.items().leftOpen(), p.rest().leftOpen())
}
