package solver

import "math/big"

// decisions is the set of decisions, by their depth, that a fact or conflict
// follows from. A conflict that does not follow from a decision would recur under its
// other alternatives, so the search skips them. The zero value is empty, and
// no operation changes its operands.
type decisions struct {
	bits *big.Int
	// doubt is passed on like a decision, so whatever follows from an unproved step is unproved too.
	doubt Doubt
}

func (d decisions) and(other decisions) decisions {
	switch {
	case d.bits == nil:
		d.bits = other.bits
	case other.bits != nil && other.bits != d.bits:
		d.bits = new(big.Int).Or(d.bits, other.bits)
	}
	return d.doubting(other.doubt)
}

func (d decisions) doubting(doubt Doubt) decisions {
	d.doubt |= doubt
	return d
}

func (d decisions) has(depth int) bool {
	return d.bits != nil && d.bits.Bit(depth) == 1
}

func (d decisions) without(depth int) decisions {
	d.bits = new(big.Int).SetBit(d.bits, depth, 0)
	return d
}

func decisionAt(depth int) decisions {
	return decisions{bits: new(big.Int).SetBit(new(big.Int), depth, 1)}
}

func decisionsBefore(depth int) decisions {
	bits := decisionAt(depth).bits
	return decisions{bits: bits.Sub(bits, big.NewInt(1))}
}
