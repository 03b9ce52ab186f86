package compat

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

func newlyRequired(p *pair) (names []string) {
	for _, name := range p.New.Keywords.Required {
		if !p.Old.Requires(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// gainsRequired reports whether the new schema requires more at a pair or above it.
func gainsRequired(p *pair) bool {
	return p != nil && (len(newlyRequired(p)) > 0 || gainsRequired(p.Parent))
}

// hasNewlyRequired holds for a whole object that has those fields, but for one that it is meant to lack.
func hasNewlyRequired(at, lacking *pair, object *solver.Slot) solver.Formula {
	var parts []solver.Formula
	for p := at; p != nil; p = p.Parent {
		for _, name := range newlyRequired(p) {
			if field := p.Field(name); field.Old != nil && field.FieldPath() != lacking.FieldPath() {
				parts = append(parts, fromRoot(field, func(*solver.Slot) solver.Formula { return solver.True })(object))
			}
		}
	}
	return solver.And(parts...)
}

func (c *comparison) compareRequired(p *pair) {
	if !p.Kinds().Has(schema.Object) || c.isUnreadable(p.OldPath("required"), nil) {
		return
	}
	for _, name := range newlyRequired(p) {
		field := p.Field(name)
		entry := p.NewPath("required", strconv.Itoa(slices.Index(p.New.Keywords.Required, name)))
		switch declared := p.New.Fields[name]; {
		case c.isUnreadable(nil, field.NewPath("default")):
		case declared == nil || !declared.IsAlwaysThere():
			change := "is now required"
			if field.Old == nil {
				change = "is new and required"
			}
			c.judge(obligation{
				kind: RequiredAdded, edit: requiredAdded, change: change, exact: true,
				at: p, hurts: func(object *solver.Slot) solver.Formula {
					return solver.Not(constraints.Required(p.New, object, name))
				},
				harm: harm{target: field, refused: refusedThere},
				path: entry, oldPath: p.OldPath("required"),
			})
		case isNew(field) || !changesDefault(field):
			c.add(Difference{
				Kind: RequiredWithDefault, Edit: requiredAdded, Field: field.FieldPath(), Path: entry,
				Message: fmt.Sprintf("is now required, and defaults to %s", describe(declared.FullDefault())),
			})
		}
	}
}
