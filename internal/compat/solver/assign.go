package solver

import (
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

// retries is how often the caller is offered other values on the same branch.
const retries = 4

// assignValues picks concrete values for a branch in which every decision is taken, and offers them to the caller.
func (s *Search) assignValues() *conflict {
	model := &Model{search: s, chosen: map[*Slot]any{}, copyOf: map[*Slot]*Slot{}}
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
				return s.explainEmpty(slot)
			} else if len(values) == 0 {
				return s.abandon(slot.decisions())
			}
			model.chosen[slot] = values[0]
		}
	}

	groups := groupChecks(model, checks)
	for _, group := range groups {
		if s.contradictoryOrder(group.checks) {
			return &conflict{group.decisions()}
		}
	}
	for _, group := range groups {
		if failure := group.solve(); failure != nil {
			return failure
		}
	}
	return s.offer(model, groups)
}

// offer passes a model to the caller. After a rejection it varies the free scalars,
// since the real validator may refuse a value for a reason that the formula lacks.
func (s *Search) offer(model *Model, groups []*group) *conflict {
	for attempt := 1; !s.accept(model); attempt++ {
		s.refusals++
		if attempt > retries || s.exhausted() {
			return s.abandon(decisionsBefore(s.depth))
		}
		for slot := range model.chosen {
			if !slices.ContainsFunc(groups, func(g *group) bool { return slices.Contains(g.variables, slot) }) {
				values, _ := s.candidates(slot, retries+1)
				// The list is ordered by kind, so its end has values of other kinds.
				model.chosen[slot] = values[max(len(values)-attempt, 0)]
			}
		}
	}
	return nil
}
