package solver

import (
	"slices"
	"strconv"

	"github.com/crdgate/crdgate/internal/schema"
)

// membership returns what a present slot implies for its container: a least size, or a key unlike its siblings'.
func (s *Slot) membership() Formula {
	switch {
	case s.within == schema.Array && !s.anonymous:
		return s.parent.SizeAtLeast(schema.Array, s.index()+1)
	case s.within == schema.Array:
		return s.parent.SizeAtLeast(schema.Array, 1)
	case !s.anonymous, s.isPrior:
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

// openShape returns the next decision that no formula asked for but that a concrete
// value needs: whether an input is present, the kind of a value, or a container's elements.
func (s *Search) openShape() (alternatives []Formula, because decisions, ok bool) {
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
			if item := slot.missingItem(); item != nil {
				return []Formula{item.Is(schema.Present)}, slot.decisions(), true
			}
			if alternatives, doubt, needed := s.fitSize(slot); needed {
				because = slot.decisions().doubting(doubt)
				for _, child := range slot.children {
					because = because.and(child.presenceDecisions())
				}
				return alternatives, because, true
			}
		}
		if alternatives != nil {
			return alternatives, because, true
		}
	}
	return nil, decisions{}, false
}

// missingItem returns an indexed item that a list lacks although its size demands it, or nil.
func (s *Slot) missingItem() *Slot {
	least, _ := s.search.valuesOf(s, s.kinds, s.facts).sizes()
	for _, child := range s.children {
		if s.kinds == schema.Array && child.within == schema.Array && !child.anonymous && !child.present && child.index() < least {
			return child
		}
	}
	return nil
}

// presenceDecisions returns why the slot is present, or why it is absent.
func (s *Slot) presenceDecisions() decisions {
	if s.present {
		return s.presence
	}
	return s.decisions()
}

// fitSize returns the next step towards as many elements as the container's size demands.
// If a step is needed and there are no alternatives, the size cannot be met.
func (s *Search) fitSize(container *Slot) (alternatives []Formula, doubt Doubt, needed bool) {
	values := s.valuesOf(container, container.kinds, container.facts)
	if _, listed := values.enumerated(); listed {
		return nil, 0, false
	}
	least, most := values.sizes()
	count := len(container.elements())
	if count > most {
		return nil, 0, true
	}
	for _, child := range container.children {
		// A list's items leave no gaps.
		if child.within == schema.Array && !child.anonymous && !child.present && child.index() < count {
			return []Formula{child.Is(schema.Present)}, 0, true
		}
	}
	if count >= least {
		return nil, 0, false
	}

	container.declareFields()
	canGrow := container.kinds == schema.Array || container.Node.Rest != nil && container.Node.Rest != schema.Nothing
	open := slices.DeleteFunc(slices.Clone(container.children), func(child *Slot) bool {
		return child.anonymous || child.within != container.kinds || !child.isOpen()
	})
	switch {
	case !canGrow && count+len(open) < least:
		return nil, 0, true
	case !canGrow:
		return []Formula{open[0].Is(schema.Present), open[0].Is(schema.Absent)}, 0, true
	case len(open) > 0:
		return []Formula{open[0].Is(schema.Absent), open[0].Is(schema.Present)}, 0, true
	case container.padding() != nil:
		return nil, 0, false
	}
	element, doubt := s.freshElement(container, container.kinds, container.elementLimit()+1)
	if element == nil {
		return nil, doubt, true
	}
	if least > MaxElements {
		s.save(element)
		element.isPadding = true
		if len(container.universals) > 0 && container.kinds == schema.Array && container.Node.ListType() != "map" && element.Node.Kinds.Has(schema.Object) {
			// The copies may have to differ, which takes a scalar that can.
			return []Formula{And(element.Is(schema.Present), element.holdsFreeScalar(maxContentDepth)), element.Is(schema.Present)}, 0, true
		}
	}
	return []Formula{element.Is(schema.Present)}, 0, true
}

// padding returns the element that the container repeats to reach its size, or nil.
func (s *Slot) padding() *Slot {
	for _, child := range s.children {
		if child.isPadding && child.present {
			return child
		}
	}
	return nil
}

// holdsFreeScalar holds when the slot is or holds a string or number without an enum. It looks at only a few fields.
func (s *Slot) holdsFreeScalar(depth int) Formula {
	const fields = 6
	var ways []Formula
	if len(s.Node.Keywords.Enum) == 0 {
		ways = append(ways, s.Is(schema.String|schema.Number))
	}
	if depth > 0 && !s.Node.Undeclared {
		names := slices.Concat(s.Node.Keywords.Required, s.Node.FieldNames())
		for _, name := range names[:min(len(names), fields)] {
			ways = append(ways, s.Field(name).holdsFreeScalar(depth-1))
		}
		if len(names) == 0 {
			ways = append(ways, Some(s, func(element *Slot) Formula { return element.holdsFreeScalar(depth - 1) }))
		}
	}
	return Or(ways...)
}
