package celexpr

import (
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// HoldsOnCreate is Holds for a rule with optionalOldSelf, as if the value replaced none.
func (r *Rule) HoldsOnCreate(slot *solver.Slot, node *schema.Node) solver.Formula {
	none := optional{slotRef: slotRef{slot.Search().Root(schema.Nothing), node}, filled: solver.False}
	in := scope{rule: r, search: slot.Search()}.with(self, always(slotRef{slot, node})).with(oldSelf, always(none))
	return solver.Or(slot.Is(schema.Null), in.truthOf(r.expr).yes)
}
