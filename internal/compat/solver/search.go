package solver

import (
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

// The budgets count steps, not time, so that results repeat.
const (
	maxSteps = 300_000
	// maxRefusals is how many complete values the caller may turn down.
	maxRefusals = 40
)

// Outcome is how a search ended.
type Outcome int

// The outcomes.
const (
	// Unknown means that nothing was found, but that not every case was covered.
	Unknown Outcome = iota
	// Found means that the caller accepted a value.
	Found
	// Impossible means that no value satisfies the formula.
	Impossible
)

// Search answers one question. It is not safe for concurrent use.
type Search struct {
	constrain func(*Slot) Formula
	accept    func(*Model) bool
	cache     *Cache

	slots []*Slot
	byKey map[string]*Slot

	// choices are the disjunctions that the current branch has yet to take an alternative of.
	choices []choice
	changed []*Slot
	trail   []savedState
	depth   int

	steps, refusals int
	// trialLimit is how many combinations of values one group gets, and cutShort says that some group used them up.
	trialLimit int
	cutShort   bool
	// incomplete says that some branch was left without proof that it is empty.
	incomplete bool
}

// choice is a disjunction, or a demand for some element, whose alternatives depend on the branch.
type choice struct {
	formula Formula
	because reasons
}

type savedState struct {
	slot  *Slot
	state slotState
}

// deadEnd is why a branch holds no value.
type deadEnd struct{ because reasons }

// NewSearch returns a search in which every slot that is present satisfies constrain.
func NewSearch(constrain func(*Slot) Formula, cache *Cache) *Search {
	return &Search{constrain: constrain, cache: cache, byKey: map[string]*Slot{}}
}

// Solve looks for values that satisfy goal, and offers them to accept until that takes one.
func (s *Search) Solve(goal Formula, accept func(*Model) bool) Outcome {
	s.accept = accept
	// Glance at every shape of value before working hard on any, since most hold no answer.
	for _, s.trialLimit = range []int{fewTrials, maxTrials} {
		s.undoTo(0)
		s.depth, s.choices, s.incomplete, s.cutShort = 0, nil, false, false
		switch {
		case s.pursue(goal, reasons{}) == nil:
			return Found
		case !s.incomplete:
			return Impossible
		case !s.cutShort || s.exhausted():
			return Unknown
		}
	}
	return Unknown
}

// pursue adds a formula to the current branch and follows the branch to its end.
func (s *Search) pursue(f Formula, because reasons) *deadEnd {
	if end := s.assume(f, because); end != nil {
		return end
	}
	if end := s.checkChanged(); end != nil {
		return end
	}
	if s.exhausted() {
		return s.giveUp(reasons{})
	}
	if alternatives, because, ok := s.takeChoice(); ok {
		return s.branch(alternatives, because)
	}
	if alternatives, because, ok := s.looseEnd(); ok {
		return s.branch(alternatives, because)
	}
	return s.complete()
}

func (s *Search) branch(alternatives []Formula, because reasons) *deadEnd {
	depth, trail, choices := s.depth, len(s.trail), s.choices
	decided := because.and(decisionAt(depth))
	failed := because
	for _, alternative := range alternatives {
		s.depth, s.choices = depth+1, slices.Clone(choices)
		end := s.pursue(alternative, decided)
		if end == nil {
			return nil
		}
		s.undoTo(trail)
		if !end.because.has(depth) {
			return end
		}
		failed = failed.and(end.because.without(depth))
	}
	return &deadEnd{failed}
}

func (s *Search) exhausted() bool {
	return s.steps > maxSteps || s.refusals >= maxRefusals
}

// giveUp leaves a branch that may hold a value, to revisit the given decisions.
func (s *Search) giveUp(revisit reasons) *deadEnd {
	s.incomplete = true
	return &deadEnd{revisit}
}

// edit must precede any change to a slot's state.
func (s *Search) edit(slot *Slot) {
	s.trail = append(s.trail, savedState{slot, slot.slotState})
}

func (s *Search) undoTo(length int) {
	for _, saved := range slices.Backward(s.trail[length:]) {
		saved.slot.slotState = saved.state
	}
	s.trail, s.changed = s.trail[:length], nil
}

// assume draws the conclusions from f that need no decision.
func (s *Search) assume(f Formula, because reasons) *deadEnd {
	s.steps++
	switch f := f.(type) {
	case literal:
		return s.assumeLiteral(f, because)
	case postponed:
		return s.assume(f(), because)
	case conjunction:
		for _, part := range f {
			if end := s.assume(part, because); end != nil {
				return end
			}
		}
		return nil
	case quantifier:
		if f.universal {
			return s.assumeOfEvery(f, because)
		}
		if end := s.assume(f.container.Is(schema.Container), because); end != nil {
			return end
		}
	}
	s.choices = append(s.choices, choice{f, because})
	return nil
}

func (s *Search) assumeOfEvery(q quantifier, because reasons) *deadEnd {
	s.edit(q.container)
	q.container.universals = append(slices.Clip(q.container.universals), universal{q.body, because})
	for _, element := range q.container.elements() {
		if end := s.assume(q.body(element), because.and(element.presence)); end != nil {
			return end
		}
	}
	return nil
}

func (s *Search) assumeLiteral(l literal, because reasons) *deadEnd {
	slot := l.slot
	// A constant is always there, and its fields have no constraints until that is noticed.
	if root := slot.root(); root != slot {
		if end := s.noticePresence(root, reasons{}); end != nil {
			return end
		}
	}
	if slot.kinds.Only(l.granted) {
		return s.noticePresence(slot, because)
	}
	s.edit(slot)
	slot.facts = append(slices.Clip(slot.facts), fact{l, because})
	slot.kinds &= l.granted | l.tested
	if slot.kinds == 0 {
		return s.blame(slot)
	}
	s.changed = append(s.changed, slot)
	return s.noticePresence(slot, because)
}

// noticePresence brings in all that follows from a slot being there, if it has just turned out to be.
func (s *Search) noticePresence(slot *Slot, because reasons) *deadEnd {
	if slot.present || slot.kinds.Has(schema.Absent) {
		return nil
	}
	// The parent comes first, so that what it says of every element reaches this one just once.
	var implied []Formula
	if slot.parent != nil {
		if end := s.assume(slot.parent.Is(slot.within), because); end != nil || slot.present {
			return end
		}
		implied = append(implied, slot.position())
	}
	s.edit(slot)
	slot.present, slot.presence = true, because
	s.incomplete = s.incomplete || slot.late

	if slot.derivation == nil {
		implied = append(implied, s.constrain(slot))
	}
	var universals []universal
	if slot.parent != nil {
		universals = slot.parent.universals
	}
	if end := s.assume(And(implied...), because); end != nil {
		return end
	}
	for _, u := range universals {
		if end := s.assume(u.body(slot), because.and(u.because)); end != nil {
			return end
		}
	}
	return nil
}

// checkChanged looks for a slot that has no value left.
func (s *Search) checkChanged() *deadEnd {
	changed := s.changed
	s.changed = nil
	for i, slot := range changed {
		if !slices.Contains(changed[:i], slot) && s.remainingKinds(slot, slot.facts) == 0 {
			return s.blame(slot)
		}
	}
	return nil
}

// remainingKinds returns the kinds of which the facts may leave the slot a value.
func (s *Search) remainingKinds(slot *Slot, facts []fact) schema.Kinds {
	s.steps++
	kinds := slot.domain
	for _, f := range facts {
		kinds &= f.granted | f.tested
	}
	for kind := schema.Null; kind != 0; kind <<= 1 {
		if kinds.Has(kind) && s.valuesOf(slot, kind, facts).isEmpty() {
			kinds &^= kind
		}
	}
	return kinds
}

// blame names only the decisions that it takes to leave a slot without a value.
func (s *Search) blame(slot *Slot) *deadEnd {
	facts := slot.facts
	var because reasons
	for i, f := range slices.Backward(slot.facts) {
		if rest := slices.Concat(facts[:i], facts[i+1:]); f.because != (reasons{}) && s.remainingKinds(slot, rest) == 0 {
			facts = rest
		} else {
			because = because.and(f.because)
		}
	}
	return &deadEnd{because}
}
