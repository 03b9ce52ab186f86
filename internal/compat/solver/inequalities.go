package solver

import (
	"maps"
	"math/big"
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

// maxInequalities bounds the elimination, which can square their number at each step.
const maxInequalities = 4000

// inequality says that left is at most zero, or with strict that it is negative.
type inequality struct {
	left    Linear
	strict  bool
	because decisions
}

func (q inequality) holdsAt(value *big.Rat) bool {
	return value != nil && atMost{zero, q.strict}.passes(value)
}

// pivot is the addend of the slot with the highest ID.
func (q inequality) pivot() addend { return q.left.addends[len(q.left.addends)-1] }

// normalised scales the factors to coprime integers. Over integers it also rounds the constant, which tightens it.
func (q inequality) normalised() inequality {
	var scale *big.Rat
	whole := true
	for _, a := range q.left.addends {
		scale = leastCommonMultiple(scale, new(big.Rat).Abs(new(big.Rat).Inv(a.factor)))
		whole = whole && a.slot.kinds == schema.Integer
	}
	q.left = q.left.Times(scale)
	if whole {
		q.left.constant, q.strict = new(big.Rat).SetInt(bound{q.left.constant, q.strict}.firstMultiple(one, +1)), false
	}
	return q
}

// projection is a system of inequalities after Fourier-Motzkin elimination. Each slot has those that
// bound it by slots with lower IDs. If those slots have values within their bounds, so can it, among the rationals.
type projection struct {
	byPivot map[*Slot][]inequality
	index   map[string]int
	size    int
}

// eliminate returns a conflict if the inequalities have no solution, and neither result if there are too many.
func eliminate(system []inequality) (*projection, *conflict) {
	p := &projection{byPivot: map[*Slot][]inequality{}, index: map[string]int{}}
	for _, q := range system {
		for _, a := range q.left.addends {
			p.byPivot[a.slot] = slices.Clip(p.byPivot[a.slot])
		}
		if failure := p.add(q); failure != nil {
			return nil, failure
		}
	}
	for _, slot := range slices.Backward(p.slots()) {
		for _, upper := range p.byPivot[slot] {
			for _, lower := range p.byPivot[slot] {
				up, down := upper.pivot().factor, lower.pivot().factor
				if up.Sign() < 0 || down.Sign() > 0 {
					continue
				}
				left := upper.left.Times(new(big.Rat).Neg(down)).Plus(lower.left.Times(up))
				if failure := p.add(inequality{left, upper.strict || lower.strict, upper.because.and(lower.because)}); failure != nil {
					return nil, failure
				}
				if p.size > maxInequalities {
					return nil, nil
				}
			}
		}
	}
	return p, nil
}

func (p *projection) slots() []*Slot {
	return slices.SortedFunc(maps.Keys(p.byPivot), func(a, b *Slot) int { return a.id - b.id })
}

// add keeps only the tightest of the inequalities that differ in nothing but their constant.
func (p *projection) add(q inequality) *conflict {
	p.size++
	if constant, ok := q.left.Constant(); ok {
		if !q.holdsAt(constant) {
			return refute(q.because)
		}
		return nil
	}
	q = q.normalised()
	key, slot := q.left.key(), q.pivot().slot
	at, known := p.index[key]
	if !known {
		p.index[key], p.byPivot[slot] = len(p.byPivot[slot]), append(p.byPivot[slot], q)
	} else if order := q.left.constant.Cmp(p.byPivot[slot][at].left.constant); order > 0 || order == 0 && q.strict {
		p.byPivot[slot][at] = q
	}
	return nil
}

// interval returns the bounds of a slot, given values for all slots with lower IDs.
func (p *projection) interval(slot *Slot, values map[*Slot]*big.Rat) (within numbers) {
	for _, q := range p.byPivot[slot] {
		factor := q.pivot().factor
		rest := Linear{q.left.addends[:len(q.left.addends)-1], q.left.constant}.at(func(s *Slot) *big.Rat { return values[s] })
		limit := bound{rest.Neg(rest.Quo(rest, factor)), q.strict}
		if factor.Sign() > 0 {
			within.high = tighter(within.high, limit, -1)
		} else {
			within.low = tighter(within.low, limit, +1)
		}
	}
	return within
}
