package compat

import (
	"fmt"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

var anyAlteration = []finding.Effect{finding.Pruned, finding.Defaulted}

// keepsNull reports whether an explicit null stays in the object under a node.
func (p *position) keepsNull(node *schema.Node) bool {
	return node.Keywords.Nullable || node.Undeclared || p.step == toItem && node.Kinds.Has(schema.Null) && !node.HasDefault()
}

func (c *comparison) compareNull(p *position) {
	kept, keeps := p.keepsNull(p.before), p.keepsNull(p.after)
	switch {
	case p.parent == nil, p.before.Undeclared && (c.before.crd.KeepsUnknownFields() || !p.before.Kinds.Has(schema.Null)):
	case kept && !keeps:
		s := refusal(NullableChanged, p, "nullable", "is no longer nullable", func(value *solver.Slot) solver.Formula { return value.Is(schema.Null) })
		s.refused, s.effects = refusedThere, anyAlteration
		c.judge(s)
	case !kept && keeps && p.before.HasDefault() && !p.changesDefault():
		s := p.whenOmitted(NullableChanged, "nullable", fmt.Sprintf("now keeps null, which used to become %s", describe(p.before.FullDefault())))
		s.omit = sendNull
		c.judge(s)
	}
}

func (c *comparison) compareDefault(p *position) {
	// The default of an item or a map's value only ever replaces a null.
	replacedNull := p.before.HasDefault() && !p.keepsNull(p.before)
	if p.parent == nil || p.before.Undeclared || p.step != toField && !replacedNull {
		return
	}
	if p = p.asDeclared(); p.changesDefault() && !c.storageEvensOut(p) {
		c.judge(p.whenOmitted(DefaultChanged, "default", describeDefaults(p.before, p.after)))
	}
}

// asDeclared takes the default away from a key that is only one of a map's, since the server fills no such key in.
func (p *position) asDeclared() *position {
	declared := *p
	if p.step == toField && p.parent.before.Fields[p.name] == nil {
		declared.before = schema.Anything
	}
	if p.step == toField && p.parent.after.Fields[p.name] == nil {
		declared.after = schema.Anything
	}
	return &declared
}

func describeDefaults(before, after *schema.Node) string {
	switch {
	case !before.HasDefault():
		return fmt.Sprintf("now defaults to %s", describe(after.FullDefault()))
	case !after.HasDefault():
		return fmt.Sprintf("no longer defaults to %s", describe(before.FullDefault()))
	}
	return fmt.Sprintf("now defaults to %s instead of %s", describe(after.FullDefault()), describe(before.FullDefault()))
}

// changesDefault leaves out what fields below account for: their own defaults, and being added or removed.
func (p *position) changesDefault() bool {
	before, had := p.before.Default()
	after, has := p.after.Default()
	if had != has || solver.SameValue(before, after) {
		return had != has
	}
	before, after = p.before.FullDefault(), p.after.FullDefault()
	if !p.before.LeftOpen && !p.after.LeftOpen {
		pruning.Prune(before, p.after.Structural(), false)
		pruning.Prune(after, p.before.Structural(), false)
	}
	return !solver.SameValue(before, after)
}

// whenOmitted suspects that an object which sends no value for a position is treated differently.
func (p *position) whenOmitted(kind Kind, keyword, change string) suspicion {
	s := refusal(kind, p, keyword, change, func(container *solver.Slot) solver.Formula {
		if !p.before.HasDefault() {
			return solver.And(container.Is(schema.Object), container.Field(p.name).Is(schema.Absent))
		}
		return p.within(container, func(value *solver.Slot) solver.Formula {
			if filled := p.before.FullDefault(); !schema.KindOf(filled).Has(schema.Container) {
				return value.Among(filled)
			}
			return solver.True
		})
	})
	s.at, s.refused, s.effects, s.omit = p.parent, refusedAtParent, anyAlteration, leaveOut
	if p.step != toField {
		s.omit = sendNull
	}
	return s
}
