package solver

import (
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

// retries is how often the caller is offered other values on the same branch.
const retries = 4

// complete turns a branch with nothing left open into concrete values, and offers them to the caller.
func (s *Search) complete() *deadEnd {
	model := &Model{search: s, chosen: map[*Slot]any{}, mirrors: map[*Slot]*Slot{}}
	var checks []*Slot
	for _, slot := range s.slots {
		switch {
		case slot.derivation != nil:
			if len(slot.facts) > 0 {
				checks = append(checks, slot)
			}
		case slot.present && !slot.kinds.Only(schema.Container):
			values, complete := s.candidates(slot, 1)
			if len(values) == 0 && complete {
				return s.blame(slot)
			} else if len(values) == 0 {
				return s.giveUp(slot.reasons())
			}
			model.chosen[slot] = values[0]
		}
	}

	groups := groupChecks(model, checks)
	for _, group := range groups {
		if s.contradictoryOrder(group.checks) {
			return &deadEnd{group.reasons()}
		}
	}
	for _, group := range groups {
		if end := group.solve(); end != nil {
			return end
		}
	}
	return s.offer(model, groups)
}

// offer tries again with other values for the free scalars, since the caller may know of quirks that the formula does not.
func (s *Search) offer(model *Model, groups []*group) *deadEnd {
	for attempt := 1; !s.accept(model); attempt++ {
		s.refusals++
		if attempt > retries || s.exhausted() {
			return s.giveUp(decisionsBefore(s.depth))
		}
		for slot := range model.chosen {
			if !slices.ContainsFunc(groups, func(g *group) bool { return slices.Contains(g.variables, slot) }) {
				values, _ := s.candidates(slot, retries+1)
				// From the far end, where the other kinds of value are.
				model.chosen[slot] = values[max(len(values)-attempt, 0)]
			}
		}
	}
	return nil
}
