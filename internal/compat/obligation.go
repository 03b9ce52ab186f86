package compat

import (
	"cmp"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/schema"
	"github.com/crdgate/crdgate/internal/schemadiff"
)

// obligation is a change, and what has to be impossible for it to be safe.
type obligation struct {
	kind Kind
	edit Edit
	// hurts holds for the values at the pair that the change would hurt.
	at    *pair
	hurts goal
	// modes are the requests that the change can refuse. None means that a create shows all there is.
	modes []mode
	// isolate, if set, is a further goal that keeps other changes out of the witness.
	isolate goal

	harm
	// field is the one to report, if that is not the harm's.
	field *pair
	// path and oldPath are the keyword in the two documents.
	path, oldPath manifest.Path
	// change says what changed. message, if set, says it better with a value that is hurt.
	change  string
	message func(example any) string
	// exact says that hurts is no approximation, so that a value which satisfies it proves the break.
	exact bool
}

// verdict is the answer to an obligation.
type verdict struct {
	safe bool
	// sure says that it is a break, with or without a witness.
	sure    bool
	witness *finding.Witness
	// example is a value that is hurt. It is a list of at most one, since null is a value too.
	example []any
}

// judge decides an obligation and records it unless it is safe. It returns the record, or nil.
func (c *comparison) judge(s obligation) *Difference {
	oldPath := s.oldPath
	if s.kind == FieldRemoved {
		oldPath = nil // the field is gone, whatever its schema was
	}
	if c.isUnreadable(oldPath, s.path) {
		return nil
	}
	v := c.decide(s)
	if v.safe {
		return nil
	}
	d := Difference{Kind: s.kind, Edit: s.edit, Field: cmp.Or(s.field, s.target).FieldPath(), Path: s.path, OldPath: s.oldPath, Message: s.change, Witness: v.witness}
	switch {
	case !v.sure:
		d.Kind, d.Message = ChangeUndecided, s.change+", which was shown neither safe nor breaking"
	case s.message != nil && v.example != nil:
		d.Message = s.message(v.example[0])
	}
	c.add(d)
	return &c.found[len(c.found)-1]
}

func (c *comparison) decide(s obligation) verdict {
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

func (c *comparison) decideFor(m mode, s obligation) verdict {
	// Most changes are settled by the pair's own schema, which needs no whole object.
	var v verdict
	search := constraints.NewSearch(c.cache)
	value := m.root(search, s.at.Old)
	alone := search.Solve(solver.And(value.Is(schema.Present), s.hurts(value)), func(model *solver.Model) bool {
		if example, _ := model.Value(value); s.target == s.at && !schema.KindOf(example).Has(schema.Container) {
			v.example = []any{example}
		}
		return true
	})
	if alone == solver.Impossible {
		return verdict{safe: true}
	}

	t := &witnessSearch{comparison: c, harm: s.harm}
	outcome := t.search(m, s)
	v.sure = t.refusedElsewhere || s.exact && alone == solver.Found && !t.refuted && (s.refused == nil || !t.refusedAtTarget && !isConstrainedFromAbove(s.at))
	switch {
	case outcome == solver.Found:
		return verdict{sure: true, witness: t.witness, example: t.example}
	case outcome == solver.Impossible && (!v.sure || c.before.isComplete()):
		// With a part left out, the schema may accept objects that the search cannot see.
		return verdict{safe: true}
	}
	return v
}

// isConstrainedFromAbove reports whether a rule or combinator of an ancestor may rule out values here.
func isConstrainedFromAbove(p *pair) bool {
	if p.Parent == nil {
		return false
	}
	name := nearestName(p)
	mentions := func(rule validationRule) bool {
		parsed, err := celexpr.Parse(rule.Rule)
		return err == nil && parsed.Mentions(name)
	}
	for above := p.Parent; above != nil; above = above.Parent {
		own := above.Old
		if nearestName(above) == name && len(own.Keywords.XValidations) > 0 ||
			slices.ContainsFunc(own.Keywords.XValidations, mentions) ||
			slices.ContainsFunc(own.Branches(), func(b *schema.Node) bool { return len(b.Fields) > 0 }) {
			return true
		}
	}
	return false
}

// nearestName returns the name of the closest field at or above the pair.
func nearestName(p *pair) string {
	if p.Step != schemadiff.ToField {
		return nearestName(p.Parent)
	}
	return p.Name
}
