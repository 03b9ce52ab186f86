package compat

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/crdgate/crdgate/internal/logic"
	"github.com/crdgate/crdgate/internal/sample"
	"github.com/crdgate/crdgate/internal/schema"
)

func (c *comparison) compareCombinators(p *position) {
	for _, combinator := range sample.Combinators {
		before, after := combinator.Branches(p.before), combinator.Branches(p.after)
		same := slices.EqualFunc(before, after, func(a, b *schema.Node) bool { return reflect.DeepEqual(a.Keywords, b.Keywords) })
		if len(after) == 0 || same && !p.gainsDefaults() {
			continue
		}
		which := "changed"
		if len(before) == 0 {
			which = "new"
		}
		s := refusal(CombinatorNarrowed, p, combinator.Name, fmt.Sprintf("has a %s %s", which, combinator.Name), func(value *logic.Slot) logic.Formula {
			return logic.And(p.isSpared(value), logic.Not(combinator.Of(p.after, p.after, value)))
		})
		s.refused = refusedByCombinator
		s.message = func(example any) string {
			return fmt.Sprintf("no longer accepts %s, because of its %s", describe(example), combinator.Name)
		}
		c.judge(s)
	}
}
