package solver

import "github.com/crdgate/crdgate/internal/schema"

// Formula is a statement about slots.
type Formula interface {
	negation() Formula
}

type (
	conjunction []Formula
	disjunction []Formula
)

// True always holds, and False never does.
var (
	True  Formula = conjunction(nil)
	False Formula = disjunction(nil)
)

// Truth returns True or False.
func Truth(holds bool) Formula {
	if holds {
		return True
	}
	return False
}

// IsTrue reports whether f is the formula True.
func IsTrue(f Formula) bool {
	parts, ok := f.(conjunction)
	return ok && len(parts) == 0
}

// And holds when all parts do.
func And(parts ...Formula) Formula {
	return join[conjunction, disjunction](parts)
}

// Or holds when some part does. The search tries cheaper parts first, and otherwise keeps their order.
func Or(parts ...Formula) Formula {
	return join[disjunction, conjunction](parts)
}

type junction interface {
	Formula
	conjunction | disjunction
}

// join flattens nested junctions of the same type. False absorbs a conjunction, and True a disjunction.
func join[Same, Other junction](parts []Formula) Formula {
	var flat Same
	for _, part := range parts {
		if nested, ok := part.(Same); ok {
			flat = append(flat, nested...)
		} else if other, ok := part.(Other); ok && len(other) == 0 {
			return other
		} else {
			flat = append(flat, part)
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return flat
}

// preference is a disjunction that the search decides before the others, trying its parts in their order.
type preference []Formula

// Prefer is Or for a search that should find the earliest part that is possible, however costly that is.
func Prefer(parts ...Formula) Formula { return preference(parts) }

func (p preference) negation() Formula { return And(negations(p)...) }

// Not holds when f does not.
func Not(f Formula) Formula { return f.negation() }

// Implies holds unless premise does and conclusion does not.
func Implies(premise, conclusion Formula) Formula { return Or(Not(premise), conclusion) }

// Iff holds when both hold or neither does.
func Iff(a, b Formula) Formula { return And(Implies(a, b), Implies(b, a)) }

// AtLeast holds when count or more of the parts do.
func AtLeast(count int, parts ...Formula) Formula {
	if count <= 0 {
		return True
	}
	var ways []Formula
	for first := 0; first+count <= len(parts); first++ {
		ways = append(ways, And(parts[first], AtLeast(count-1, parts[first+1:]...)))
	}
	return Or(ways...)
}

func (c conjunction) negation() Formula { return Or(negations(c)...) }
func (d disjunction) negation() Formula { return And(negations(d)...) }

func negations(parts []Formula) []Formula {
	negated := make([]Formula, len(parts))
	for i, part := range parts {
		negated[i] = part.negation()
	}
	return negated
}

// quantifier ranges over the items of a list or the values of an object.
type quantifier struct {
	container *Slot
	universal bool
	body      func(element *Slot) Formula
}

// Every holds when body does for each element of container, and so also when that has none or is no container.
func Every(container *Slot, body func(element *Slot) Formula) Formula {
	if !container.domain.Has(schema.Container) {
		return True
	}
	return quantifier{container, true, body}
}

// Some holds when body does for an element of container.
func Some(container *Slot, body func(element *Slot) Formula) Formula {
	if !container.domain.Has(schema.Container) {
		return False
	}
	return quantifier{container, false, body}
}

// SomeDistinct holds when body does for count or more elements of container.
func SomeDistinct(count int, container *Slot, body func(element *Slot) Formula) Formula {
	if count <= 0 {
		return True
	}
	container.countedTo = max(container.countedTo, count)
	return Some(container, func(first *Slot) Formula {
		return And(body(first), SomeDistinct(count-1, container, func(other *Slot) Formula {
			if other == first {
				return False
			}
			return body(other)
		}))
	})
}

func (q quantifier) negation() Formula {
	return quantifier{q.container, !q.universal, func(element *Slot) Formula { return Not(q.body(element)) }}
}
