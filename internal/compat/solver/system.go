package solver

import (
	"math"
	"math/big"
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

// linearSystem collects the inequalities that hold on the current branch.
// It leaves out whatever is not linear, so a system without a solution refutes the branch.
type linearSystem struct {
	search       *Search
	inequalities []inequality
	variables    []*Slot
}

func (s *Search) linearSystem(checks []*Slot, equal equalSlots) *linearSystem {
	system := &linearSystem{search: s}
	for _, check := range checks {
		switch d := check.derivation; {
		case d.ordered && d.Inputs[0].isNumber() && d.Inputs[1].isNumber():
			system.addOrder(check)
		case d.sum != nil && !slices.ContainsFunc(d.Inputs, func(input *Slot) bool { return !input.isNumber() }):
			system.addRange(*d.sum, check.hull(), check.decisions())
		case d.scale != nil:
			system.addVariable(check)
		case d.Total != nil && check.isNumber():
			system.addTotal(check)
		}
	}
	for i, a := range system.variables {
		for _, b := range system.variables[:i] {
			if because, ok := equal.congruent(a, b); ok {
				system.addRange(a.Number().Minus(b.Number()), numbers{low: bound{value: zero}, high: bound{value: zero}}, because)
			}
		}
	}
	return system
}

func (s *Slot) isNumber() bool {
	if s.derivation != nil && s.derivation.sizeOf != nil {
		sized := s.derivation.sizeOf
		return sized.present && slices.Contains([]schema.Kinds{schema.String, schema.Array, schema.Object}, sized.kinds)
	}
	return s.kinds.Only(schema.Number)
}

func (l *linearSystem) addRange(sum Linear, within numbers, because decisions) {
	if within.low.value == nil && within.high.value == nil {
		return
	}
	for _, a := range sum.addends {
		l.addVariable(a.slot)
		// That the slot holds a number, or an integer, may itself follow from a decision.
		because = because.and(a.slot.decisions())
	}
	if within.high.value != nil {
		l.inequalities = append(l.inequalities, inequality{sum.Minus(Number(within.high.value)), within.high.exclusive, because})
	}
	if within.low.value != nil {
		l.inequalities = append(l.inequalities, inequality{Number(within.low.value).Minus(sum), within.low.exclusive, because})
	}
}

func (l *linearSystem) addVariable(slot *Slot) {
	if slices.Contains(l.variables, slot) {
		return
	}
	l.variables = append(l.variables, slot)
	if slot.derivation == nil || slot.derivation.sizeOf == nil {
		l.addRange(slot.Number(), slot.hull(), decisions{})
		return
	}
	least, most, because := slot.derivation.sizeOf.sizeRange()
	l.addRange(slot.Number(), numbers{low: wholeBound(least), high: wholeBound(min(most, maxSize))}, because)
}

func wholeBound(n int) bound { return bound{value: big.NewRat(int64(n), 1)} }

func (l *linearSystem) addOrder(order *Slot) {
	less, same, greater := order.signs()
	var within numbers
	if !less {
		within.low = bound{zero, !same}
	}
	if !greater {
		within.high = bound{zero, !same}
	}
	inputs := order.derivation.Inputs
	l.addRange(inputs[0].Number().Minus(inputs[1].Number()), within, order.decisions())
}

// addTotal bounds what the items that have no slot can add to the sum of those that have one.
func (l *linearSystem) addTotal(result *Slot) {
	total := result.derivation.Total
	if !total.List.present || total.List.kinds != schema.Array {
		return
	}
	least, most, because := total.List.sizeRange()
	rest := result.Number()
	var items []*Slot
	if total.Summand != nil {
		items = total.List.elements()
	}
	for _, item := range items {
		if summand := total.Summand(item); summand.present && summand.kinds == schema.Integer {
			rest, least, most = rest.Minus(summand.Number()), least-1, most-1
		} else if summand.kinds == schema.Absent {
			least, most, because = least-1, most-1, because.and(summand.decisions())
		}
	}
	// extreme is the furthest that least to most summands can go in a direction.
	extreme := func(limit *big.Rat, direction int) bound {
		switch {
		case most <= 0:
			return bound{value: zero}
		case limit == nil:
			return bound{}
		case limit.Sign() == direction:
			return bound{value: new(big.Rat).Mul(limit, big.NewRat(int64(min(most, maxSize)), 1))}
		}
		return bound{value: new(big.Rat).Mul(limit, big.NewRat(int64(least), 1))}
	}
	l.addRange(rest, numbers{low: extreme(total.Least, -1), high: extreme(total.Most, +1)}, because)
}

// sizeRange returns the sizes that a present slot of one kind can have. Without a limit, most is math.MaxInt.
func (s *Slot) sizeRange() (least, most int, because decisions) {
	values := s.search.valuesOf(s, s.kinds, s.facts)
	least, most = values.sizes()
	because = s.decisions()
	for _, element := range s.elements() {
		because = because.and(element.presence)
	}
	least = max(least, len(s.elements()))
	if listed, ok := values.enumerated(); ok {
		shortest, longest := math.MaxInt, 0
		for _, value := range values.keep(listed) {
			shortest, longest = min(shortest, sizeOf(value)), max(longest, sizeOf(value))
		}
		return max(least, shortest), min(most, longest), because
	}
	if s.kinds == schema.String {
		if longest, ok := values.language().Longest(); ok {
			most = min(most, longest)
		}
	}
	return least, most, because
}

// hull returns an interval that holds all values of a slot that is a number.
func (s *Slot) hull() numbers {
	// A literal that tests one kind of number says nothing about the other.
	applying := slices.DeleteFunc(slices.Clone(s.facts), func(f fact) bool { return !s.kinds.Only(f.tested) })
	values := s.search.valuesOf(s, s.kinds, applying)
	set := values.numbers()
	if listed, ok := values.enumerated(); ok {
		var members []*big.Rat
		for _, value := range listed {
			if kindOf(value).Has(schema.Number) && set.spans(Rational(value)) {
				members = append(members, Rational(value))
			}
		}
		if len(members) > 0 {
			return numbers{low: bound{value: slices.MinFunc(members, (*big.Rat).Cmp)}, high: bound{value: slices.MaxFunc(members, (*big.Rat).Cmp)}}
		}
	}
	if set.step == nil {
		return numbers{low: set.low, high: set.high}
	}
	return numbers{low: bound{value: set.low.inward(set.step, +1)}, high: bound{value: set.high.inward(set.step, -1)}}
}
