package solver

import (
	"math/big"
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

// matchCount is a variable for how many elements of a container match.
type matchCount struct {
	total   *Slot
	matches func(element *Slot) Formula
}

// CountMatching returns how many of the slot's elements match. The derivation has to compute that number.
func (s *Slot) CountMatching(d Derivation, matches func(element *Slot) Formula) Linear {
	d.Meaning = func(total *Slot) Formula {
		isPositive, none, all := total.AtLeast(one, false), Not(Some(s, matches)), Every(s, matches)
		return Or(
			And(total.Among(int64(0)), none),
			And(isPositive, all, s.Is(schema.Container), total.Number().Equals(s.Size())),
			And(isPositive, Not(none), Not(all), total.Number().Below(s.Size(), true)),
		)
	}
	d.Lemma = func(total *Slot) Formula { return s.countLemma(matchCount{total, matches}) }
	total := s.search.DeriveInteger(d)
	if !slices.ContainsFunc(s.counts, func(known matchCount) bool { return known.total == total }) {
		s.counts = append(s.counts, matchCount{total, matches})
	}
	return total.Number()
}

// countLemma says that a count exceeds another only if some element matches it alone, and ties it to the counts that are spelt out.
func (s *Slot) countLemma(own matchCount) Formula {
	var parts []Formula
	for _, other := range s.counts {
		if other.total != own.total && len(other.total.facts) > 0 {
			matchesAlone := func(element *Slot) Formula { return And(own.matches(element), Not(other.matches(element))) }
			parts = append(parts, Or(own.total.Number().Below(other.total.Number(), false), Some(s, matchesAlone)))
		}
	}
	for n := 2; n <= s.countedTo; n++ {
		parts = append(parts, Iff(own.total.AtLeast(big.NewRat(int64(n), 1), false), SomeDistinct(n, s, own.matches)))
	}
	return And(parts...)
}
