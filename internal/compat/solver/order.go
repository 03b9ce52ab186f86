package solver

import (
	"math/big"
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

// difference says that the value at to exceeds the one at from by at most limit. A nil slot is zero.
type difference struct {
	from, to *Slot
	limit    bound
}

// contradictoryOrder reports whether the orderings among numbers cannot hold
// together with their bounds, as a < b <= 10 with a >= 10. That is so exactly
// when the differences have a cycle of negative weight.
func (s *Search) contradictoryOrder(checks []*Slot) bool {
	var differences []difference
	var numeric []*Slot
	for _, check := range checks {
		if !check.derivation.ordered {
			continue
		}
		a, b := check.derivation.Inputs[0], check.derivation.Inputs[1]
		if !(a.kinds | b.kinds).Only(schema.Number) {
			continue
		}
		signs := s.valuesOf(check, schema.Integer, check.facts)
		gap := bound{new(big.Rat), !signs.contains(int64(0))}
		if gap.exclusive && a.kinds|b.kinds == schema.Integer {
			gap = bound{value: big.NewRat(-1, 1)}
		}
		if !signs.contains(int64(+1)) {
			differences = append(differences, difference{b, a, gap})
		}
		if !signs.contains(int64(-1)) {
			differences = append(differences, difference{a, b, gap})
		}
		for _, slot := range []*Slot{a, b} {
			if !slices.Contains(numeric, slot) {
				numeric, differences = append(numeric, slot), append(differences, s.boundsOf(slot)...)
			}
		}
	}
	return hasNegativeCycle(differences, len(numeric)+1)
}

func (s *Search) boundsOf(slot *Slot) (differences []difference) {
	// A literal that tests one kind of number says nothing about the other.
	applying := slices.DeleteFunc(slices.Clone(slot.facts), func(f fact) bool { return !slot.kinds.Only(f.tested) })
	set := s.valuesOf(slot, slot.kinds, applying).numbers()
	if set.high.value != nil {
		differences = append(differences, difference{nil, slot, set.high})
	}
	if set.low.value != nil {
		differences = append(differences, difference{slot, nil, bound{new(big.Rat).Neg(set.low.value), set.low.exclusive}})
	}
	return differences
}

// hasNegativeCycle is Bellman-Ford, with an exclusive bound counting as a little less than its value.
func hasNegativeCycle(differences []difference, vertices int) bool {
	type distance struct {
		value     big.Rat
		exclusive int
	}
	distances := map[*Slot]*distance{}
	for _, d := range differences {
		distances[d.from], distances[d.to] = &distance{}, &distance{}
	}
	for range vertices + 1 {
		shortened := false
		for _, d := range differences {
			via := &distance{exclusive: distances[d.from].exclusive}
			via.value.Add(&distances[d.from].value, d.limit.value)
			if d.limit.exclusive {
				via.exclusive++
			}
			if order := via.value.Cmp(&distances[d.to].value); order < 0 || order == 0 && via.exclusive > distances[d.to].exclusive {
				distances[d.to], shortened = via, true
			}
		}
		if !shortened {
			return false
		}
	}
	return true
}
