package solver

import "math/big"

// decisions is the set of decisions, by their depth, that a fact or conflict
// follows from. A conflict that does not follow from a decision would recur under its
// other alternatives, so the search skips them. The zero value is empty, and
// no operation changes its operands.
type decisions struct{ bits *big.Int }

func (r decisions) and(other decisions) decisions {
	switch {
	case r.bits == nil:
		return other
	case other.bits == nil, other.bits == r.bits:
		return r
	}
	return decisions{new(big.Int).Or(r.bits, other.bits)}
}

func (r decisions) has(depth int) bool {
	return r.bits != nil && r.bits.Bit(depth) == 1
}

func (r decisions) without(depth int) decisions {
	return decisions{new(big.Int).SetBit(r.bits, depth, 0)}
}

func decisionAt(depth int) decisions {
	return decisions{new(big.Int).SetBit(new(big.Int), depth, 1)}
}

func decisionsBefore(depth int) decisions {
	bits := decisionAt(depth).bits
	return decisions{bits.Sub(bits, big.NewInt(1))}
}
