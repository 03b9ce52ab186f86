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

// refusalObligation is for a keyword that may refuse the values at a pair for which hurts holds.
func refusalObligation(kind Kind, p *pair, keyword, change string, hurts goal) obligation {
	return obligation{
		kind: kind, edit: keywordEdit(p, keyword), change: change, exact: true,
		at: p, hurts: hurts,
		harm: harm{target: p, refused: refusedAsValue},
		path: p.NewPath(keyword), oldPath: p.OldPath(keyword),
	}
}

// compareType reports whether values are refused for their type.
func (c *comparison) compareType(p *pair) bool {
	lost := p.Old.Kinds &^ p.New.Kinds &^ schema.Null
	if lost == 0 {
		return false
	}
	keyword := "type"
	if p.New.Keywords.XIntOrString {
		keyword = intOrString
	}
	change := fmt.Sprintf("changes its type from %s to %s", p.Old.Kinds, p.New.Kinds)
	return c.judge(refusalObligation(TypeChanged, p, keyword, change, func(value *solver.Slot) solver.Formula { return value.Is(lost) })) != nil
}

// compareEmbedding reports whether an object is newly checked as a resource.
func (c *comparison) compareEmbedding(p *pair) bool {
	if p.Old.Resource || !p.New.Resource {
		return false
	}
	o := refusalObligation(EmbeddedResourceAdded, p, embeddedResource, "is now an embedded resource, which needs a valid apiVersion and kind",
		func(value *solver.Slot) solver.Formula {
			return solver.And(value.Is(schema.Object), solver.Not(constraints.Satisfies(p.New.Implied, p.New, value)))
		})
	o.refused = refusedThereOrBelow
	return c.judge(o) != nil
}
