package compat

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

// witnessSearch sends the objects that the solver builds to both CRDs, until one shows the harm.
type witnessSearch struct {
	*comparison
	harm

	witness *finding.Witness
	example []any
	// refusedElsewhere says that an object showed the harm, and that the old CRD refused it only for reasons elsewhere.
	refusedElsewhere bool
	// refusedAtTarget says that the old CRD refused a list or map at the target. The search pads long ones without checking them.
	refusedAtTarget bool
	// refuted says that both CRDs took an object that was to be hurt, and it showed nothing.
	refuted bool
}

func (t *witnessSearch) search(m mode, s obligation) solver.Outcome {
	nothing := func(*pair) goal { return func(*solver.Slot) solver.Formula { return solver.True } }
	// A witness reads best if the new CRD has nothing else to object to.
	if required := countNewlyRequired(s.at); (s.isolate != nil || required > 0) && required <= maxAddedFields {
		isolate := func(value *solver.Slot) solver.Formula {
			parts := []solver.Formula{s.hurts(value), t.hasNewlyRequired(s.at)(value)}
			if s.isolate != nil {
				parts = append(parts, s.isolate(value))
			}
			return solver.And(parts...)
		}
		if t.before.search(t.cache, m, fromRoot(s.at, isolate, t.hasNewlyRequired), t.confirm) == solver.Found {
			return solver.Found
		}
	}
	return t.before.search(t.cache, m, fromRoot(s.at, s.hurts, nothing), t.confirm)
}

// maxAddedFields is how many fields a witness may gain just so that they are not missed.
const maxAddedFields = 12

// countNewlyRequired counts the fields that the new schema newly requires here and above.
func countNewlyRequired(p *pair) int {
	if p == nil {
		return 0
	}
	return len(newlyRequired(p)) + countNewlyRequired(p.Parent)
}

func (t *witnessSearch) hasNewlyRequired(p *pair) goal {
	return func(object *solver.Slot) solver.Formula {
		var parts []solver.Formula
		for _, name := range newlyRequired(p) {
			if object.Field(name).CanBe(schema.Present) && (t.target.Parent != p || t.target.Name != name) {
				parts = append(parts, constraints.Required(p.New, object, name))
			}
		}
		return solver.And(parts...)
	}
}

// confirm makes a candidate the witness, with all that it can spare removed, if it shows the harm.
func (t *witnessSearch) confirm(a candidate) bool {
	if t.omit != keep {
		for _, at := range valuePaths(t.target, a.sent()) {
			at.omit(a.sent(), t.omit == sendNull)
		}
	}
	first, ok := t.observe(a)
	if !ok {
		return false
	}
	a.shrink(func() bool {
		now, ok := t.observe(a)
		return ok && now.effect == first.effect && now.errors <= first.errors
	})
	last, _ := t.observe(a)
	t.witness = &finding.Witness{Effect: last.effect, Object: a.object, Update: a.update, Detail: last.detail}
	if _, sendsStatus := a.sent()["status"]; sendsStatus && t.before.version.Subresources.Status != nil {
		t.witness.Detail += " (kubectl writes status only with --subresource=status)"
	}
	if value, present := last.at.in(a.sent()); present {
		t.example = []any{value}
	}
	return true
}

// observe sends a candidate to both CRDs.
func (t *witnessSearch) observe(a candidate) (observation, bool) {
	before, after := t.before.endpoint, t.after.endpoint
	was := before.Create(a.object)
	if a.update != nil {
		if !was.Accepted() {
			return observation{}, false
		}
		stored := was.Object
		was = before.Update(stored, a.update)
		seen, ok := t.refusal(a.update, after.Update(stored, a.update))
		seen.effect = finding.UpdateRefused
		return seen, ok && was.Accepted()
	}
	if !was.Accepted() && !t.isElsewhere(was, a.object) {
		t.refusedAtTarget = t.refused != nil && t.targetMayBe(schema.Container)
		return observation{}, false
	}

	create := after.Create
	if t.atOnce {
		create = after.CreateAtOnce
	}
	now := create(a.object)
	seen, ok := t.refusal(a.object, now)
	if !ok && len(now.Errors) == 0 {
		seen, ok = t.alteration(a.object, was.Object, now)
	}
	if !ok {
		seen, ok = t.alteration(a.object, was.Object, apiserver.Reply{Object: after.Read(was.Object), Unknown: now.Unknown})
	}
	// A list that is too long to build is sent short.
	t.refuted = t.refuted || !ok && was.Accepted() && now.Accepted() && !t.targetMayBe(schema.Array)
	seen.errors = len(now.Errors)
	t.refusedElsewhere = t.refusedElsewhere || ok && !was.Accepted()
	return seen, ok && was.Accepted()
}

func (t *witnessSearch) targetMayBe(kinds schema.Kinds) bool {
	return t.target.Old != nil && t.target.Old.Kinds.Has(kinds)
}

// isElsewhere reports whether all that a reply objects to lies off the way to the target.
func (t *witnessSearch) isElsewhere(reply apiserver.Reply, sent apiserver.Object) bool {
	return len(reply.Unknown) == 0 && !slices.ContainsFunc(slices.Concat(reply.Errors, reply.Masked), func(err *field.Error) bool {
		subject := subjectOf(err)
		return slices.ContainsFunc(valuePaths(t.target, sent), func(at valuePath) bool {
			return isAtOrBelow(subject, at.dotted()) || isAtOrBelow(at.dotted(), subject)
		})
	})
}
