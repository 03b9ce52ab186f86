package compat

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

func (c *comparison) compareCombinators(p *pair) {
	for _, combinator := range constraints.Combinators {
		before, after := combinator.Branches(p.Old), combinator.Branches(p.New)
		same := slices.EqualFunc(before, after, func(a, b *schema.Node) bool { return reflect.DeepEqual(a.Keywords, b.Keywords) })
		if len(after) == 0 || same && !c.gainsDefaults(p) {
			continue
		}
		which := "changed"
		if len(before) == 0 {
			which = "new"
		}
		o := refusalObligation(CombinatorNarrowed, p, combinator.Name, fmt.Sprintf("has a %s %s", which, combinator.Name), func(value *solver.Slot) solver.Formula {
			return solver.And(arrivesUnaltered(p, value), solver.Not(combinator.Of(p.New, p.New, value)))
		})
		o.refused = refusedByCombinator
		o.message = func(example any) string {
			return fmt.Sprintf("no longer accepts %s, because of its %s", describe(example), combinator.Name)
		}
		c.judge(o)
	}
}
