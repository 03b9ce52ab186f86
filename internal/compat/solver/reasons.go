package solver

import "math/big"

// reasons is the set of decisions, by their depth, that something follows
// from. A dead end that does not follow from a decision would recur under its
// other alternatives, so the search skips them. The zero value is empty, and
// no operation changes its operands.
type reasons struct{ bits *big.Int }

func (r reasons) and(other reasons) reasons {
	switch {
	case r.bits == nil:
		return other
	case other.bits == nil, other.bits == r.bits:
		return r
	}
	return reasons{new(big.Int).Or(r.bits, other.bits)}
}

func (r reasons) has(depth int) bool {
	return r.bits != nil && r.bits.Bit(depth) == 1
}

func (r reasons) without(depth int) reasons {
	return reasons{new(big.Int).SetBit(r.bits, depth, 0)}
}

func decisionAt(depth int) reasons {
	return reasons{new(big.Int).SetBit(new(big.Int), depth, 1)}
}

func decisionsBefore(depth int) reasons {
	bits := decisionAt(depth).bits
	return reasons{bits.Sub(bits, big.NewInt(1))}
}
