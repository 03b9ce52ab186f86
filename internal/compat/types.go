package compat

import (
	"fmt"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

const (
	preserveUnknownFields = "x-kubernetes-preserve-unknown-fields"
	embeddedResource      = "x-kubernetes-embedded-resource"
	intOrString           = "x-kubernetes-int-or-string"
)

// refusal suspects that a keyword refuses the values at a position for which hurts holds.
func refusal(kind Kind, p *position, keyword, change string, hurts goal) suspicion {
	return suspicion{
		kind: kind, change: change, exact: true,
		at: p, hurts: hurts,
		symptom: symptom{focus: p, refused: refusedAsValue},
		path:    p.newPath(keyword), oldPath: p.oldPath(keyword),
	}
}

// compareType reports whether values are refused for their type.
func (c *comparison) compareType(p *position) bool {
	lost := p.before.Kinds &^ p.after.Kinds &^ schema.Null
	if lost == 0 {
		return false
	}
	keyword := "type"
	if p.after.Keywords.XIntOrString {
		keyword = intOrString
	}
	change := fmt.Sprintf("changes its type from %s to %s", p.before.Kinds, p.after.Kinds)
	return c.judge(refusal(TypeChanged, p, keyword, change, func(value *solver.Slot) solver.Formula { return value.Is(lost) })) != nil
}

// compareEmbedding reports whether an object is newly checked as a resource.
func (c *comparison) compareEmbedding(p *position) bool {
	if p.before.Resource || !p.after.Resource {
		return false
	}
	s := refusal(EmbeddedResourceAdded, p, embeddedResource, "is now an embedded resource, which needs a valid apiVersion and kind",
		func(value *solver.Slot) solver.Formula {
			return solver.And(value.Is(schema.Object), solver.Not(constraints.Satisfies(p.after.Implied, p.after, value)))
		})
	s.refused = refusedThereOrBelow
	return c.judge(s) != nil
}
