package solver

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/schema"
)

// Derivation is an uninterpreted function of some slots. The search treats its
// result as a free slot, which keeps proofs sound, and at the end of a branch
// tries concrete inputs until the computed result satisfies that slot's facts.
type Derivation struct {
	// Key is the same for derivations that always give the same result.
	Key string
	// Inputs are the slots whose values matter, and Tested those whose presence alone does.
	Inputs, Tested []*Slot
	// Reads tells which fields inside the inputs may matter.
	Reads func(name string) bool
	// Hints are merged from all derivations with the same Key.
	Hints []*Hints
	// Compute returns the result, or false if there is none. If it is nil, any result is assumed possible.
	Compute func(*Model) (any, bool)
	// Approximate says that the result depends on more than Inputs and Tested.
	Approximate bool

	// ordered marks the sign of the difference of two inputs.
	ordered bool
}

// Derive returns the slot for a derivation's result, which is absent where that fails.
func (s *Search) Derive(d Derivation) *Slot {
	return s.derive(d, schema.Present|schema.Absent)
}

// Unknown returns a slot for a result of which nothing is known.
func (s *Search) Unknown() *Slot {
	return s.Derive(Derivation{Key: fmt.Sprint("unknown ", len(s.slots)), Approximate: true})
}

func (s *Search) derive(d Derivation, domain schema.Kinds) *Slot {
	slot := s.byKey[d.Key]
	if slot == nil {
		slot = s.newSlot(schema.Anything, domain)
		slot.derivation, s.byKey[d.Key] = &d, slot
	}
	for _, hints := range d.Hints {
		if !slices.Contains(slot.derivation.Hints, hints) {
			slot.derivation.Hints = append(slot.derivation.Hints, hints)
		}
	}
	return slot
}

// Less holds when two slots that are present have values in that order.
func Less(a, b *Slot) Formula {
	return ordered(a, b, -1)
}

// Equal holds when two slots that are present have the same value.
func Equal(a, b *Slot) Formula {
	closed := func(s *Slot) bool { return s.Node.Kinds&^schema.Null == schema.Object && s.Node.Rest == nil }
	if a == b || !closed(a) || !closed(b) {
		return ordered(a, b, 0)
	}
	return lazy(func() Formula {
		parts := []Formula{Or(And(a.Is(schema.Object), b.Is(schema.Object)), And(a.Is(schema.Null), b.Is(schema.Null)))}
		names := slices.Concat(a.Node.FieldNames(), b.Node.FieldNames())
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			parts = append(parts, Alike(a.Field(name), b.Field(name)))
		}
		return And(parts...)
	})
}

// Alike holds when two slots are both absent, or both present and equal.
func Alike(a, b *Slot) Formula {
	return Or(And(a.Is(schema.Absent), b.Is(schema.Absent)), And(a.Is(schema.Present), b.Is(schema.Present), Equal(a, b)))
}

func ordered(a, b *Slot, sign int64) Formula {
	if a == b {
		return Truth(sign == 0)
	}
	if a.id > b.id {
		a, b, sign = b, a, -sign
	}
	order := a.search.derive(Derivation{
		Key:     fmt.Sprintf("order %d %d", a.id, b.id),
		Inputs:  []*Slot{a, b},
		Reads:   func(string) bool { return true },
		Compute: func(m *Model) (any, bool) { return compare(m, a, b), true },
		ordered: true,
	}, schema.Integer)
	switch sign {
	case -1:
		return order.AtMost(new(big.Rat), true)
	case +1:
		return order.AtLeast(new(big.Rat), true)
	}
	return order.Among(int64(0))
}

// compare gives +1 for unequal values that have no order.
func compare(m *Model, a, b *Slot) int64 {
	left, _ := m.Value(a)
	right, _ := m.Value(b)
	switch kinds := schema.KindOf(left) | schema.KindOf(right); {
	case kinds.Only(schema.Number):
		return int64(Rational(left).Cmp(Rational(right)))
	case kinds == schema.String:
		return int64(strings.Compare(left.(string), right.(string)))
	case SameValue(left, right):
		return 0
	case left == false && right == true:
		return -1
	}
	return +1
}

// openCases returns the cases of the first input whose presence or size is undecided, or nil if there is none.
func (d *Derivation) openCases() []Formula {
	for _, input := range slices.Concat(d.Tested, d.Inputs) {
		if input.derivation != nil {
			if cases := input.derivation.openCases(); cases != nil {
				return cases
			}
		} else if cases := presenceCases(input); cases != nil {
			return cases
		}
	}
	for _, input := range d.Inputs {
		if cases := d.contentCases(input, 0); cases != nil {
			return cases
		}
	}
	return nil
}

func presenceCases(slot *Slot) []Formula {
	switch {
	case slot.present:
		return nil
	case slot.parent != nil && !slot.parent.present:
		return presenceCases(slot.parent)
	case slot.isOpen():
		return []Formula{slot.Is(schema.Absent), literal{slot: slot, granted: schema.Present}}
	}
	return nil
}

// maxContentDepth is how far below an input the search varies shapes.
const maxContentDepth = 3

func (d *Derivation) contentCases(slot *Slot, depth int) []Formula {
	if !slot.present || slot.derivation != nil || !slot.kinds.Only(schema.Container) || depth == maxContentDepth {
		return nil
	}
	if slot.kinds == schema.Array || slot.Node.Rest != nil {
		if cases := sizeCases(slot); cases != nil {
			return cases
		}
	}
	for _, name := range slot.Node.FieldNames() {
		if d.Reads(name) {
			if cases := presenceCases(slot.Field(name)); cases != nil {
				return cases
			}
		}
	}
	for _, element := range slot.elements() {
		if cases := d.contentCases(element, depth+1); cases != nil {
			return cases
		}
	}
	return nil
}

// A computation is tried on each size up to shortSize, and then on the largest up to longSize, where sums and counts fail.
const shortSize, longSize = 3, 256

func sizeCases(container *Slot) []Formula {
	least, most := container.search.valuesOf(container, container.kinds, container.facts).sizes()
	atMost := func(size int) Formula { return container.SizeAtMost(schema.Container, size) }
	atLeast := func(size int) Formula { return container.SizeAtLeast(schema.Container, size) }
	switch long := min(most, longSize); {
	case least >= most, least > shortSize:
		return nil
	case least < shortSize:
		return []Formula{atMost(least), atLeast(least + 1)}
	default:
		return []Formula{atMost(least), atLeast(long), And(atLeast(least+1), atMost(long-1))}
	}
}
