package compat

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// compareSubresources looks at what a new subresource does to requests that know nothing of it.
func (c *comparison) compareSubresources() {
	before, after := c.before.version.Subresources, c.after.version.Subresources
	if before.Status == nil && after.Status != nil {
		s := loss(SubresourceAdded, c.root().child("status"), "is dropped from writes to the main endpoint, now that it is a subresource")
		s.atOnce = true
		c.judgeSubresource("status", s)
	}
	for _, field := range schema.ScaleFields(after.Scale) {
		p := c.root().follow(field.Names())
		if p != nil && !slices.Contains(schema.ScaleFields(before.Scale), field) && c.judgeSubresource("scale", scaleSuspicion(p, field.Demands)) {
			return
		}
		if s, suspect := c.root().scaleDefaultSuspicion(field); suspect && c.judge(s) != nil {
			return
		}
	}
}

func (c *comparison) judgeSubresource(name string, s suspicion) bool {
	s.path, s.oldPath = c.after.version.Path("subresources", name), c.before.version.Path("subresources", name)
	return c.judge(s) != nil
}

// follow returns the position that some keys lead to, or nil unless both schemas keep it.
func (p *position) follow(names []string) *position {
	for _, name := range names {
		if p = p.child(name); p.before == nil || p.after == nil || p.isNew() {
			return nil
		}
	}
	return p
}

func scaleSuspicion(p *position, demands *schema.Node) suspicion {
	change := fmt.Sprintf("must now be %s, as the scale subresource reads it", describeDemands(demands))
	return refusal(SubresourceAdded, p, "", change, func(value *solver.Slot) solver.Formula { return fallsShortOf(demands, p.after, value) })
}

// scaleDefaultSuspicion suspects the default of a newly declared field on the way to one that the scale subresource reads.
// The server does not check that default when it installs the CRD, but it does in every object that gains it.
func (p *position) scaleDefaultSuspicion(field schema.ScaleField) (suspicion, bool) {
	names := field.Names()
	for len(names) > 1 && p.before.Fields[names[0]] != nil && p.after.Fields[names[0]] != nil {
		p, names = p.child(names[0]), names[1:]
	}
	declared := p.after.Fields[names[0]]
	if p.before.Fields[names[0]] != nil || declared == nil || !declared.HasDefault() {
		return suspicion{}, false
	}
	value, found, _ := unstructured.NestedFieldNoCopy(map[string]any{names[0]: declared.FullDefault()}, names...)
	change := fmt.Sprintf("has a default that sets %s to %s, where the scale subresource needs %s", field.Path, describe(value), describeDemands(field.Demands))
	s := p.child(names[0]).asDeclared().whenOmitted(SubresourceAdded, "default", change)
	omitted := s.hurts
	s.hurts = func(container *solver.Slot) solver.Formula {
		return solver.And(omitted(container), fallsShortOf(field.Demands, schema.Anything, container.Search().Constant(value)))
	}
	s.refused, s.effects = refusedThereOrBelow, nil
	return s, found
}

func fallsShortOf(demands, owner *schema.Node, value *solver.Slot) solver.Formula {
	return solver.And(value.Is(schema.NonNull), solver.Not(constraints.Satisfies(demands, owner, value)))
}

func describeDemands(demands *schema.Node) string {
	if demands.Kinds == schema.Integer {
		return "an integer from 0 to 2147483647"
	}
	return "a string"
}
