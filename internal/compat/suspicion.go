package compat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/schema"
)

// suspicion is a change that may hurt some objects of the old schema.
type suspicion struct {
	kind Kind
	// hurts holds for the values at the position that the change would hurt.
	at    *position
	hurts goal
	// modes are the requests that the change can refuse. None means that a create shows all there is.
	modes []mode
	// tidy, if set, is a further goal that keeps other changes out of the witness.
	tidy goal

	symptom
	// field is the one to report, if that is not the symptom's.
	field *position
	// path and oldPath are the keyword in the two documents.
	path, oldPath manifest.Path
	// change says what changed. message, if set, says it better with a value that is hurt.
	change  string
	message func(example any) string
	// exact says that hurts is no approximation, so that a value which satisfies it proves the break.
	exact bool
}

// verdict is what came of a suspicion.
type verdict struct {
	safe bool
	// sure says that it is a break, with or without a witness.
	sure    bool
	witness *finding.Witness
	// example is a value that is hurt. It is a list of at most one, since null is a value too.
	example []any
}

// judge decides a suspicion and records it unless it is safe. It returns the record, or nil.
func (c *comparison) judge(s suspicion) *Difference {
	if c.after.crd.Hides(s.path) || s.kind != FieldRemoved && c.before.crd.Hides(s.oldPath) {
		return nil
	}
	v := c.decide(s)
	if v.safe {
		return nil
	}
	d := Difference{Kind: s.kind, Field: cmp.Or(s.field, s.focus).field(), Path: s.path, OldPath: s.oldPath, Message: s.change, Witness: v.witness}
	switch {
	case !v.sure:
		d.Kind, d.Message = ChangeUndecided, s.change+", which was shown neither safe nor breaking"
	case s.message != nil && v.example != nil:
		d.Message = s.message(v.example[0])
	}
	c.add(d)
	return &c.found[len(c.found)-1]
}

func (c *comparison) decide(s suspicion) verdict {
	modes := s.modes
	if modes == nil {
		modes = []mode{creating}
		if s.refused != nil && c.before.treatsUpdatesApart() {
			modes = append(modes, updating)
		}
	}
	result := verdict{safe: true}
	for _, m := range modes {
		switch v := c.decideFor(m, s); {
		case v.witness != nil:
			return v
		case result.safe, v.sure && !result.sure:
			result = v
		}
	}
	return result
}

func (c *comparison) decideFor(m mode, s suspicion) verdict {
	// Most changes are settled by the position's own schema, which needs no whole object.
	var v verdict
	search := constraints.NewSearch(c.cache)
	value := m.root(search, s.at.before)
	alone := search.Solve(solver.And(value.Is(schema.Present), s.hurts(value)), func(model *solver.Model) bool {
		if example, _ := model.Value(value); s.focus == s.at && !schema.KindOf(example).Has(schema.Container) {
			v.example = []any{example}
		}
		return true
	})
	if alone == solver.Impossible {
		return verdict{safe: true}
	}

	t := &trial{comparison: c, symptom: s.symptom}
	outcome := t.search(m, s)
	v.sure = t.nearMiss || s.exact && alone == solver.Found && !t.refuted && (s.refused == nil || !t.contested && !s.at.isConstrainedFromAbove())
	switch {
	case outcome == solver.Found:
		return verdict{sure: true, witness: t.witness, example: t.example}
	case outcome == solver.Impossible && (!v.sure || len(c.before.crd.Gaps) == 0):
		// With a part left out, the schema may accept objects that the search cannot see.
		return verdict{safe: true}
	}
	return v
}

// isConstrainedFromAbove reports whether a rule or combinator of an ancestor may rule out values here.
func (p *position) isConstrainedFromAbove() bool {
	if p.parent == nil {
		return false
	}
	name := p.nearestName()
	for above := p.parent; above != nil; above = above.parent {
		own := above.before
		if above.nearestName() == name && len(own.Keywords.XValidations) > 0 ||
			slices.ContainsFunc(own.Keywords.XValidations, func(r validationRule) bool { return strings.Contains(r.Rule, name) }) ||
			slices.ContainsFunc(own.Branches(), func(b *schema.Node) bool { return len(b.Fields) > 0 }) {
			return true
		}
	}
	return false
}
