package solver

import (
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/pattern"
	"github.com/crdgate/crdgate/internal/schema"
)

// Derivation is an uninterpreted function of some slots. The search treats its
// result as a free slot, which keeps proofs sound, and at the end of a branch
// tries concrete inputs until the computed result satisfies that slot's facts.
type Derivation struct {
	// Key is the same for derivations that always give the same result.
	Key string
	// Inputs are the slots whose values matter, and Tested those whose presence alone does.
	Inputs, Tested []*Slot
	// Reads tells which fields inside the inputs may matter. If it is nil, their contents are not varied.
	Reads func(name string) bool
	// Hints are merged from all derivations with the same Key.
	Hints []*Hints
	// Compute evaluates the function. If it is nil, any result is assumed possible.
	Compute func(*Model) Evaluation
	// Approximate says that the result depends on more than Inputs and Tested.
	Approximate bool
	// Meaning and Lemma, if set, return formulas about the result that always hold. Meaning is asserted when
	// the result is first used, and Lemma only if a search without it fails, since it multiplies the cases.
	Meaning, Lemma func(result *Slot) Formula
	// IsPart says that the result is a part of the input's string. It serves only for guesses.
	IsPart bool
	// Encode, if set, turns a string into an input for which that is the result. It serves only for guesses.
	Encode func(result string) string
	// Total, if set, relates the result to the items of a list.
	Total *Total

	// The solver's own derivations set one of these, which gives them their meaning in linear arithmetic.
	// ordered marks the sign of the difference of two inputs. Its Lemma is for when that is zero.
	ordered bool
	sum     *Linear
	sizeOf  *Slot
	scale   *Scale

	// viewOf, if set, is the slot of whose string the result is a view.
	viewOf *Slot
	view   pattern.View
}

// IsViewOf says that a derived slot is a view of another's string, which helps to find such a string.
func (s *Slot) IsViewOf(whole *Slot, view pattern.View) {
	s.derivation.viewOf, s.derivation.view = whole, view
}

// Derive returns the slot for a derivation's result, which is absent where that fails.
func (s *Search) Derive(d Derivation) *Slot {
	return s.derive(d, schema.Present|schema.Absent)
}

// DeriveInteger is Derive for a function that is known to give an int64.
func (s *Search) DeriveInteger(d Derivation) *Slot {
	return s.derive(d, schema.Integer)
}

// DeriveString is Derive for a function that is known to give a string.
func (s *Search) DeriveString(d Derivation) *Slot {
	return s.derive(d, schema.String)
}

// Auxiliary returns the root for a value that lemmas speak of, which is the same for one key.
func (s *Search) Auxiliary(key string, node *schema.Node) *Slot {
	key = "auxiliary " + key
	if s.byKey[key] == nil {
		s.byKey[key] = s.Root(node)
	}
	return s.byKey[key]
}

// Unknown returns a slot for a result of which nothing is known.
func (s *Search) Unknown() *Slot {
	return s.Derive(Derivation{Key: fmt.Sprint("unknown ", len(s.slots)), Approximate: true})
}

func (s *Search) derive(d Derivation, domain schema.Kinds) *Slot {
	slot := s.byKey[d.Key]
	if slot == nil {
		slot = s.newSlot(schema.Anything, domain)
		slot.derivation, s.byKey[d.Key] = &d, slot
	}
	for _, hints := range d.Hints {
		if !slices.Contains(slot.derivation.Hints, hints) {
			slot.derivation.Hints = append(slot.derivation.Hints, hints)
		}
	}
	if slot.derivation.Lemma == nil {
		slot.derivation.Lemma = d.Lemma
	}
	if slot.meaning == nil {
		slot.meaning = d.Meaning
	}
	return slot
}

// totalFunction returns the Compute of a function that formulas use only where all inputs have one of the kinds.
func totalFunction(inputs []*Slot, kinds schema.Kinds, function func(values []any) Evaluation) func(*Model) Evaluation {
	return func(m *Model) Evaluation {
		values := make([]any, len(inputs))
		for i, input := range inputs {
			result := m.evaluate(input)
			if result.status == unevaluable {
				return Unevaluable
			}
			if result.status != evaluated || !kindOf(result.value).Has(kinds) {
				return Evaluation{status: irrelevant}
			}
			values[i] = result.value
		}
		return function(values)
	}
}

// pendingLemma returns the first lemma that applies on the current branch and is not asserted yet.
func (s *Search) pendingLemma() (lemma Formula, because decisions, ok bool) {
	for _, slot := range s.slots {
		lemmaOf := slot.lemma()
		if lemmaOf == nil || slot.lemmaAsserted {
			continue
		}
		if !s.round.lemmas {
			s.skippedLemma = true
			break
		}
		s.save(slot)
		slot.lemmaAsserted = true
		return lemmaOf(slot), slot.decisions(), true
	}
	return nil, decisions{}, false
}

// lemma returns the lemma that applies to the slot on the current branch, or nil.
func (s *Slot) lemma() func(*Slot) Formula {
	switch {
	case len(s.facts) == 0:
	case s.derivation != nil && (!s.derivation.ordered || s.equates()):
		return s.derivation.Lemma
	case s.isLongList():
		return (*Slot).pigeonholes
	}
	return nil
}

// openCases returns the cases of the first input whose presence or size is undecided, or nil if there is none.
func (d *Derivation) openCases() []Formula {
	for _, input := range slices.Concat(d.Tested, d.Inputs) {
		if input.derivation != nil {
			if cases := input.derivation.openCases(); cases != nil {
				return cases
			}
		} else if cases := presenceCases(input); cases != nil {
			return cases
		}
	}
	for _, input := range d.Inputs {
		if cases := d.contentCases(input, 0); cases != nil {
			return cases
		}
	}
	return nil
}

func presenceCases(slot *Slot) []Formula {
	switch {
	case slot.present:
		return nil
	case slot.parent != nil && !slot.parent.present:
		return presenceCases(slot.parent)
	case slot.isOpen():
		return []Formula{slot.Is(schema.Absent), literal{slot: slot, granted: schema.Present}}
	}
	return nil
}

// maxContentDepth is how far below an input the search varies shapes.
const maxContentDepth = 3

func (d *Derivation) contentCases(slot *Slot, depth int) []Formula {
	if d.Reads == nil || !slot.present || slot.derivation != nil || !slot.kinds.Only(schema.Container) || depth == maxContentDepth {
		return nil
	}
	if slot.kinds == schema.Array || slot.Node.Rest != nil {
		if cases := sizeCases(slot); cases != nil {
			return cases
		}
	}
	for _, name := range slot.Node.FieldNames() {
		if d.Reads(name) {
			if cases := presenceCases(slot.Field(name)); cases != nil {
				return cases
			}
		}
	}
	for _, element := range slot.elements() {
		if cases := d.contentCases(element, depth+1); cases != nil {
			return cases
		}
	}
	return nil
}

// A computation is tried on each size up to shortSize, and then on the largest up to longSize, where sums and counts fail.
const shortSize, longSize = 3, 256

func sizeCases(container *Slot) []Formula {
	least, most := container.search.valuesOf(container, container.kinds, container.facts).sizes()
	atMost := func(size int) Formula { return container.SizeAtMost(schema.Container, size) }
	atLeast := func(size int) Formula { return container.SizeAtLeast(schema.Container, size) }
	switch long := min(most, longSize); {
	case least >= most, least > shortSize:
		return nil
	case least < shortSize:
		return []Formula{atMost(least), atLeast(least + 1)}
	default:
		return []Formula{atMost(least), atLeast(long), And(atLeast(least+1), atMost(long-1))}
	}
}
