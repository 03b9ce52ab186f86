package compat

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

func (p *position) newlyRequired() (names []string) {
	if p.after == nil {
		return nil
	}
	for _, name := range p.after.Keywords.Required {
		if !slices.Contains(p.before.Keywords.Required, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (c *comparison) compareRequired(p *position) {
	if !p.kinds().Has(schema.Object) || c.before.crd.Hides(p.oldPath("required")) {
		return
	}
	for _, name := range p.newlyRequired() {
		field := p.child(name)
		entry := p.newPath("required", strconv.Itoa(slices.Index(p.after.Keywords.Required, name)))
		switch declared := p.after.Fields[name]; {
		case c.after.crd.Hides(field.newPath("default")):
		case declared == nil || !declared.IsAlwaysThere():
			change := "is now required"
			if field.before == nil {
				change = "is new and required"
			}
			c.judge(suspicion{
				kind: RequiredAdded, change: change, exact: true,
				at: p, hurts: func(object *solver.Slot) solver.Formula {
					return solver.Not(constraints.Required(p.after, object, name))
				},
				symptom: symptom{focus: field, refused: refusedThere},
				path:    entry, oldPath: p.oldPath("required"),
			})
		case field.isNew() || !field.changesDefault():
			c.add(Difference{
				Kind: RequiredWithDefault, Field: field.field(), Path: entry,
				Message: fmt.Sprintf("is now required, and defaults to %s", describe(declared.FullDefault())),
			})
		}
	}
}
