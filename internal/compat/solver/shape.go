package solver

import (
	"slices"
	"strconv"

	"github.com/crdgate/crdgate/internal/schema"
)

// position says what a slot's place in its container implies once it is present.
func (s *Slot) position() Formula {
	switch {
	case s.within == schema.Array && !s.anonymous:
		return s.parent.SizeAtLeast(schema.Array, s.index()+1)
	case s.within == schema.Array:
		return s.parent.SizeAtLeast(schema.Array, 1)
	case !s.anonymous:
		return True
	}
	var taken []any
	for _, name := range s.parent.Node.FieldNames() {
		taken = append(taken, name)
	}
	var distinct []Formula
	for _, sibling := range s.parent.children {
		if !sibling.anonymous {
			taken = append(taken, sibling.name)
		} else if sibling.present && sibling.within == schema.Object {
			distinct = append(distinct, Implies(sibling.Is(schema.Present), Not(Equal(s.Key(), sibling.Key()))))
		}
	}
	// A literal that cannot be simplified away, so that the key counts as present.
	return And(literal{slot: s.Key(), granted: schema.String}, Not(s.Key().Among(taken...)), And(distinct...))
}

func (s *Slot) index() int {
	index, _ := strconv.Atoi(s.name)
	return index
}

// looseEnd finds something that no formula decided but that a concrete value cannot leave open.
func (s *Search) looseEnd() (alternatives []Formula, because reasons, ok bool) {
	s.steps++
	for i := 0; i < len(s.slots); i++ {
		slot := s.slots[i]
		switch {
		case slot.derivation != nil:
			if len(slot.facts) > 0 {
				alternatives = slot.derivation.openCases()
			}
		case !slot.present || !slot.kinds.Has(schema.Container):
		case slot.kinds != schema.Array && slot.kinds != schema.Object:
			alternatives = []Formula{slot.Is(schema.Scalar), slot.Is(schema.Object), slot.Is(schema.Array), slot.Is(schema.Null)}
			because = slot.presence
		default:
			if alternatives, ok = s.fitSize(slot); ok {
				because = slot.reasons()
				for _, child := range slot.children {
					because = because.and(child.presenceReasons())
				}
				return alternatives, because, true
			}
		}
		if alternatives != nil {
			return alternatives, because, true
		}
	}
	return nil, reasons{}, false
}

// presenceReasons returns why the slot is present, or why it is absent.
func (s *Slot) presenceReasons() reasons {
	if s.present {
		return s.presence
	}
	return s.reasons()
}

// fitSize brings a container's elements in line with its size. No alternatives mean that they cannot be.
func (s *Search) fitSize(container *Slot) (alternatives []Formula, needed bool) {
	values := s.valuesOf(container, container.kinds, container.facts)
	if _, listed := values.enumerated(); listed {
		return nil, false
	}
	least, most := values.sizes()
	count := len(container.elements())
	if count > most {
		return nil, true
	}
	for _, child := range container.children {
		// A list's items leave no gaps.
		if child.within == schema.Array && !child.anonymous && !child.present && child.index() < max(count, least) {
			return []Formula{child.Is(schema.Present)}, true
		}
	}
	if count >= least {
		return nil, false
	}

	container.declareFields()
	canGrow := container.kinds == schema.Array || container.Node.Rest != nil && container.Node.Rest != schema.Nothing
	open := slices.DeleteFunc(slices.Clone(container.children), func(child *Slot) bool {
		return child.anonymous || child.within != container.kinds || !child.isOpen()
	})
	switch {
	case !canGrow && count+len(open) < least:
		return nil, true
	case !canGrow:
		return []Formula{open[0].Is(schema.Present), open[0].Is(schema.Absent)}, true
	case len(open) > 0:
		return []Formula{open[0].Is(schema.Absent), open[0].Is(schema.Present)}, true
	case least > MaxElements && container.hasAnonymous():
		return nil, false
	}
	if element := s.freshElement(container, container.kinds); element != nil {
		return []Formula{element.Is(schema.Present)}, true
	}
	return nil, true
}
