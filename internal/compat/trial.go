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

// trial puts the objects that a search builds before both CRDs, until one shows a symptom.
type trial struct {
	*comparison
	symptom

	witness *finding.Witness
	example []any
	// nearMiss says that an object showed the symptom, and that the old CRD refused it only for reasons elsewhere.
	nearMiss bool
	// contested says that the old CRD refused a list or map at the focus. The search pads long ones without checking them.
	contested bool
	// refuted says that both CRDs took an object that was to be hurt, and it showed nothing.
	refuted bool
}

func (t *trial) search(m mode, s suspicion) solver.Outcome {
	nothing := func(*position) goal { return func(*solver.Slot) solver.Formula { return solver.True } }
	// A witness reads best if the new CRD has nothing else to object to.
	if required := s.at.countNewlyRequired(); (s.tidy != nil || required > 0) && required <= maxTidiedFields {
		tidy := func(value *solver.Slot) solver.Formula {
			parts := []solver.Formula{s.hurts(value), t.hasNewlyRequired(s.at)(value)}
			if s.tidy != nil {
				parts = append(parts, s.tidy(value))
			}
			return solver.And(parts...)
		}
		if t.before.search(t.cache, m, s.at.fromRoot(tidy, t.hasNewlyRequired), t.confirm) == solver.Found {
			return solver.Found
		}
	}
	return t.before.search(t.cache, m, s.at.fromRoot(s.hurts, nothing), t.confirm)
}

// maxTidiedFields is how many fields a witness may gain just so that they are not missed.
const maxTidiedFields = 12

// countNewlyRequired counts the fields that the new schema newly requires here and above.
func (p *position) countNewlyRequired() int {
	if p == nil {
		return 0
	}
	return len(p.newlyRequired()) + p.parent.countNewlyRequired()
}

func (t *trial) hasNewlyRequired(p *position) goal {
	return func(object *solver.Slot) solver.Formula {
		var parts []solver.Formula
		for _, name := range p.newlyRequired() {
			if object.Field(name).CanBe(schema.Present) && (t.focus.parent != p || t.focus.name != name) {
				parts = append(parts, constraints.Required(p.after, object, name))
			}
		}
		return solver.And(parts...)
	}
}

// confirm makes an attempt the witness, with all that it can spare removed, if it shows the symptom.
func (t *trial) confirm(a attempt) bool {
	if t.omit != keep {
		for _, at := range t.focus.occurrences(a.sent()) {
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

// observe sends an attempt to both CRDs.
func (t *trial) observe(a attempt) (sighting, bool) {
	before, after := t.before.endpoint, t.after.endpoint
	was := before.Create(a.object)
	if a.update != nil {
		if !was.Accepted() {
			return sighting{}, false
		}
		stored := was.Object
		was = before.Update(stored, a.update)
		seen, ok := t.refusal(a.update, after.Update(stored, a.update))
		seen.effect = finding.UpdateRefused
		return seen, ok && was.Accepted()
	}
	if !was.Accepted() && !t.isElsewhere(was, a.object) {
		t.contested = t.refused != nil && t.focusMayBe(schema.Container)
		return sighting{}, false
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
	t.refuted = t.refuted || !ok && was.Accepted() && now.Accepted() && !t.focusMayBe(schema.Array)
	seen.errors = len(now.Errors)
	t.nearMiss = t.nearMiss || ok && !was.Accepted()
	return seen, ok && was.Accepted()
}

func (t *trial) focusMayBe(kinds schema.Kinds) bool {
	return t.focus.before != nil && t.focus.before.Kinds.Has(kinds)
}

// isElsewhere reports whether all that a reply objects to lies off the way to the focus.
func (t *trial) isElsewhere(reply apiserver.Reply, sent apiserver.Object) bool {
	return len(reply.Unknown) == 0 && !slices.ContainsFunc(slices.Concat(reply.Errors, reply.Masked), func(err *field.Error) bool {
		subject := subjectOf(err)
		return slices.ContainsFunc(t.focus.occurrences(sent), func(at occurrence) bool {
			return isAtOrBelow(subject, at.dotted()) || isAtOrBelow(at.dotted(), subject)
		})
	})
}
