package solver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/schema"
)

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
	return a.search.Proposition(fmt.Sprint("equal ", min(a.id, b.id), " ", max(a.id, b.id)), func() Formula {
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

// SameElements holds when two containers have one size, and each element of
// either has a counterpart in the other, under the same key if they are objects.
func SameElements(a, b *Slot, same func(inA, inB *Slot) Formula) Formula {
	included := func(from, to *Slot, same func(x, y *Slot) Formula) Formula {
		return Every(from, func(x *Slot) Formula {
			if x.within == schema.Object && !x.anonymous {
				return And(to.Field(x.name).Is(schema.Present), same(x, to.Field(x.name)))
			}
			return Some(to, func(y *Slot) Formula {
				if x.within == schema.Object && y.within == schema.Object {
					return And(Equal(x.Key(), y.Key()), same(x, y))
				}
				return And(Truth(x.within == y.within), same(x, y))
			})
		})
	}
	return And(a.Size().Equals(b.Size()), included(a, b, same), included(b, a, func(y, x *Slot) Formula { return same(x, y) }))
}

func ordered(a, b *Slot, sign int64) Formula {
	if a == b {
		return Truth(sign == 0)
	}
	if a.id > b.id {
		a, b, sign = b, a, -sign
	}
	inputs := []*Slot{a, b}
	d := Derivation{
		Key: fmt.Sprintf("order %d %d", a.id, b.id), Inputs: inputs, ordered: true,
		Reads:   func(string) bool { return true },
		Compute: totalFunction(inputs, schema.Present, func(values []any) Evaluation { return Evaluated(compare(values[0], values[1])) }),
	}
	if a.derivation == nil && b.derivation == nil && a.CanBe(schema.Container) {
		d.Lemma = func(*Slot) Formula {
			parts := []Formula{SameElements(a, b, Equal)}
			for _, child := range slices.Concat(a.children, b.children) {
				if child.within == schema.Array && !child.anonymous {
					parts = append(parts, Alike(a.Item(child.index()), b.Item(child.index())))
				}
			}
			return Implies(And(a.Is(schema.Container), b.Is(schema.Container)), And(parts...))
		}
	}
	order := a.search.derive(d, schema.Integer)
	switch sign {
	case -1:
		return order.AtMost(zero, true)
	case +1:
		return order.AtLeast(zero, true)
	}
	return order.Among(int64(0))
}

// compare gives +1 for unequal values that have no order.
func compare(left, right any) int64 {
	switch kinds := kindOf(left) | kindOf(right); {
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

// signs returns the outcomes that the facts about an order leave open.
func (s *Slot) signs() (less, same, greater bool) {
	allows := func(sign int64) bool {
		return !slices.ContainsFunc(s.facts, func(f fact) bool { return !f.holdsFor(sign) })
	}
	return allows(-1), allows(0), allows(+1)
}

// comparedSlots returns the two sides of an order, if something is known of it and both are present.
func (s *Slot) comparedSlots() (a, b *Slot, because decisions, ok bool) {
	if s.derivation == nil || !s.derivation.ordered || len(s.facts) == 0 {
		return nil, nil, decisions{}, false
	}
	a, b = s.derivation.Inputs[0], s.derivation.Inputs[1]
	return a, b, s.decisions().and(a.presence).and(b.presence), a.present && b.present
}

// equates reports whether the slot is an order whose facts say that its two sides are equal.
func (s *Slot) equates() bool {
	if s.derivation == nil || !s.derivation.ordered || len(s.facts) == 0 {
		return false
	}
	less, _, greater := s.signs()
	return !less && !greater
}

// shareFacts asserts of each slot what is known of those that it equals, and reports whether any of that was new.
func (s *Search) shareFacts() (shared bool, failure *conflict) {
	for i := 0; i < len(s.slots); i++ {
		if !s.slots[i].equates() {
			continue
		}
		a, b, because, ok := s.slots[i].comparedSlots()
		if !ok {
			continue
		}
		for _, pair := range [][2]*Slot{{a, b}, {b, a}} {
			from, to := pair[0], pair[1]
			kinds := fact{literal: literal{granted: from.kinds}, because: from.decisions()}
			for _, f := range append(slices.Clip(from.facts), kinds) {
				if to.kinds.Only(f.granted) || f.id != 0 && slices.ContainsFunc(to.facts, func(own fact) bool { return own.id == f.id || own.repeats(f) }) {
					continue
				}
				f.slot, f.because, shared = to, f.because.and(because), true
				if failure := s.assumeFact(f); failure != nil {
					return true, failure
				}
			}
		}
	}
	return shared, nil
}

// equalSlots maps a slot to the class of those that have to equal it.
type equalSlots map[*Slot]*equalityClass

type equalityClass struct {
	members []*Slot
	because decisions
}

// equalityClasses closes the equalities under transitivity, and returns a conflict if two slots of one class have to differ.
func equalityClasses(checks []*Slot) (equalSlots, *conflict) {
	classes := equalSlots{}
	for _, check := range checks {
		if a, b, because, ok := check.comparedSlots(); ok && check.equates() && (classes[a] == nil || classes[a] != classes[b]) {
			joined := &equalityClass{because: because}
			for _, slot := range []*Slot{a, b} {
				if class := classes[slot]; class != nil {
					joined.members, joined.because = append(joined.members, class.members...), joined.because.and(class.because)
				} else {
					joined.members = append(joined.members, slot)
				}
			}
			for _, member := range joined.members {
				classes[member] = joined
			}
		}
	}
	for _, check := range checks {
		if a, b, because, ok := check.comparedSlots(); ok && classes[a] != nil && classes[a] == classes[b] {
			if _, same, _ := check.signs(); !same {
				return nil, refute(because.and(classes[a].because))
			}
		}
	}
	return classes, nil
}

// congruent reports whether two derived slots are the same measure or size of equal values.
func (e equalSlots) congruent(a, b *Slot) (decisions, bool) {
	x, y := a.derivation, b.derivation
	if x == nil || y == nil {
		return decisions{}, false
	}
	sameFunction := x.scale != nil && x.scale == y.scale || x.sizeOf != nil && y.sizeOf != nil
	if !sameFunction || e[x.Inputs[0]] == nil || e[x.Inputs[0]] != e[y.Inputs[0]] {
		return decisions{}, false
	}
	return e[x.Inputs[0]].because, true
}
