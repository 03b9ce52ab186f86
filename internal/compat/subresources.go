package compat

import (
	"slices"

	"github.com/crdgate/crdgate/internal/logic"
	"github.com/crdgate/crdgate/internal/sample"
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
	change := "must now be a string, as the scale subresource reads it"
	if demands.Kinds == schema.Integer {
		change = "must now be an integer from 0 to 2147483647, as the scale subresource reads it"
	}
	return refusal(SubresourceAdded, p, "", change, func(value *logic.Slot) logic.Formula {
		return logic.And(value.Is(schema.NonNull), logic.Not(sample.Satisfies(demands, p.after, value)))
	})
}
