package solver

import (
	"maps"
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

const (
	// plainCandidates is how many values of a scalar are tried before edge cases: enough for the elements of a container to differ.
	plainCandidates = MaxElements
	// exhaustiveCandidates is the most values that a scalar may have for all of them to be tried.
	exhaustiveCandidates = 130
	// One group gets quickAssignments assignments in the first round, and maxAssignments in the second.
	quickAssignments = 150
	maxAssignments   = 20_000
	// stepsPerEvaluation weighs running the interpreter against one step of the search.
	stepsPerEvaluation = 10
)

// group is a set of derived slots (checks) that share input scalars (variables), and so
// have to be satisfied together. It is solved by enumerating assignments to the variables.
type group struct {
	model     *Model
	checks    []*Slot
	variables []*Slot
	// reads has the variables of each check.
	reads map[*Slot][]*Slot
	// exhaustive says that the enumeration covers every possible assignment.
	exhaustive  bool
	assignments int
}

func groupChecks(model *Model, checks []*Slot) (groups []*group) {
	for _, check := range checks {
		joined := &group{model: model, checks: []*Slot{check}, reads: map[*Slot][]*Slot{}, exhaustive: true}
		joined.equateByCopying(check)
		joined.collect(check)
		joined.reads[check] = slices.Clone(joined.variables)
		groups = slices.DeleteFunc(groups, func(other *group) bool {
			shares := slices.ContainsFunc(other.variables, func(v *Slot) bool { return slices.Contains(joined.reads[check], v) })
			if shares {
				joined.absorb(other)
			}
			return shares
		})
		groups = append(groups, joined)
	}
	return groups
}

// equateByCopying satisfies the equality of two containers by letting one copy the other, whose elements are known better.
func (g *group) equateByCopying(check *Slot) {
	signs := g.model.search.valuesOf(check, schema.Integer, check.facts)
	if !check.derivation.ordered || signs.contains(int64(-1)) || signs.contains(int64(+1)) {
		return
	}
	original, copied := check.derivation.Inputs[0], check.derivation.Inputs[1]
	if len(copied.elements()) > len(original.elements()) {
		original, copied = copied, original
	}
	if original.kinds.Only(schema.Container) && original.kinds == copied.kinds && g.model.copyOf[original] == nil {
		g.model.copyOf[copied] = original
	}
}

// collect adds the scalars that a slot's value depends on.
func (g *group) collect(slot *Slot) {
	_, scalar := g.model.chosen[slot]
	switch {
	case slot.derivation != nil:
		g.exhaustive = g.exhaustive && !slot.derivation.Approximate
		for _, input := range slot.derivation.Inputs {
			g.collect(input)
		}
		for _, tested := range slot.derivation.Tested {
			if tested.present && tested.kinds.Has(schema.Null) {
				g.collect(tested)
			}
		}
	case scalar && !slices.Contains(g.variables, slot):
		g.variables = append(g.variables, slot)
	case !scalar && slot.present:
		g.exhaustive = false
		for _, element := range slot.elements() {
			if element.key != nil {
				g.collect(element.key)
			}
			g.collect(element)
		}
	}
}

func (g *group) absorb(other *group) {
	g.checks, g.exhaustive = append(other.checks, g.checks...), g.exhaustive && other.exhaustive
	maps.Copy(g.reads, other.reads)
	own := slices.DeleteFunc(g.variables, func(v *Slot) bool { return slices.Contains(other.variables, v) })
	g.variables = slices.Concat(other.variables, own)
}

// decisions returns the decisions behind the checks and all that they read.
func (g *group) decisions() (all decisions) {
	var visit func(*Slot)
	visit = func(slot *Slot) {
		all = all.and(slot.deepDecisions())
		for above := slot.parent; above != nil; above = above.parent {
			all = all.and(above.decisions())
		}
		if slot.derivation != nil {
			for _, input := range slices.Concat(slot.derivation.Inputs, slot.derivation.Tested) {
				visit(input)
			}
		}
	}
	for _, check := range g.checks {
		visit(check)
	}
	return all
}

func (g *group) solve() *conflict {
	switch {
	case !slices.ContainsFunc(g.checks, g.fails), g.holdAt(-1) && g.assignFrom(0):
		return nil
	case g.exhaustive:
		return &conflict{g.decisions()}
	}
	return g.model.search.abandon(g.decisions())
}

func (g *group) assignFrom(index int) bool {
	if index == len(g.variables) {
		return true
	}
	slot, search := g.variables[index], g.model.search
	for _, value := range g.candidates(slot, g.variables[:index]) {
		if g.assignments++; g.assignments > search.assignmentLimit || search.exhausted() {
			g.exhaustive, search.cutShort = false, true
			return false
		}
		g.model.chosen[slot] = value
		if g.holdAt(index) && g.assignFrom(index+1) {
			return true
		}
	}
	return false
}

// holdAt evaluates the checks whose last variable is the one at index.
func (g *group) holdAt(index int) bool {
	return !slices.ContainsFunc(g.checks, func(check *Slot) bool {
		last := -1
		for _, variable := range g.reads[check] {
			last = max(last, slices.Index(g.variables, variable))
		}
		return last == index && g.fails(check)
	})
}

func (g *group) fails(check *Slot) bool {
	if check.derivation.Compute == nil {
		return false
	}
	g.model.search.steps += stepsPerEvaluation
	value, present := check.derivation.Compute(g.model)
	return slices.ContainsFunc(check.facts, func(f fact) bool {
		return present && !f.holdsFor(value) || !present && !f.granted.Has(schema.Absent)
	})
}

// candidates returns all values of a slot if they are few, and else some plain
// ones, some near the checks' constants and the earlier variables, and some edge cases.
func (g *group) candidates(slot *Slot, earlier []*Slot) []any {
	search := g.model.search
	if all, complete := search.candidates(slot, exhaustiveCandidates); complete {
		return all
	}
	g.exhaustive = false
	values, _ := search.candidates(slot, plainCandidates)
	var hints Hints
	for _, other := range earlier {
		hints.Constants = append(hints.Constants, g.model.chosen[other])
	}
	for _, check := range g.checks {
		if slices.Contains(g.reads[check], slot) {
			hints.add(check.hints())
		}
	}
	values = append(values, search.guesses(slot, hints)...)
	for _, kind := range scalarKinds {
		if slot.kinds.Has(kind) {
			values = append(values, search.valuesOf(slot, kind, slot.facts).edgeCases()...)
		}
	}
	seen := map[any]bool{}
	return slices.DeleteFunc(values, func(value any) bool {
		defer func() { seen[value] = true }()
		return seen[value]
	})
}
