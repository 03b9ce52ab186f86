package compat

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

// proof is the work on one obligation: searches of the solver, whose candidates are sent to both CRDs.
type proof struct {
	*comparison
	obligation
	rules oldRules

	witness *witness
	// example is a scalar that is hurt. It is a list of at most one, since null is a value too.
	example []any
	// shownButForUnrelated says that an object showed the harm, and that the old CRD refused it only for unrelated reasons.
	shownButForUnrelated bool
	// refusedAtTarget says that the old CRD refused a list or map at the target. The solver pads long ones without checking them.
	refusedAtTarget bool
	// refuted says that both CRDs took an object that was to be hurt, and it showed nothing.
	refuted bool
	// oldRanOutOfBudget says that the old rules alone cost too much on some object, so that a smaller one is near the limit.
	oldRanOutOfBudget bool
	// doubt is why searches for whole objects ended without an answer.
	doubt solver.Doubt
}

// witness is writes that the old CRD accepts, and the harm that the new one does to the last.
type witness struct {
	sequence sequence
	writes   candidate
	observation
}

func (c *comparison) newProof(o obligation) *proof {
	if o.inputs == nil {
		o.inputs = [][]string{pathBelow(nil, o.target)}
	}
	p := &proof{comparison: c, obligation: o, rules: oldRules{inputs: o.inputs}}
	if o.rule != nil {
		p.rules.near = o.rule.index
	}
	return p
}

// isHurt is the obligation's formula for a whole object.
func (p *proof) isHurt(object *solver.Slot) solver.Formula {
	return fromRoot(p.at, p.hurts)(object)
}

// searchNode looks for a value that is hurt, leaving aside the object around it.
func (p *proof) searchNode(q sequence) solver.Answer {
	search := p.rules.newSearch(p.cache, pathBelow(nil, p.at))
	value := q.values(search, p.before, p.at)[len(q.updates)]
	return search.Solve(solver.And(value.Is(schema.Present), p.hurts(value)), func(model *solver.Model) bool {
		if p.target == p.at && p.message != nil {
			if example, _ := model.Value(value); !schema.KindOf(example).Has(schema.Container) {
				p.example = []any{example}
			}
		}
		return true
	})
}

// maxRefinements is how often a search starts again with a few more of the old rules, before it takes them all.
const maxRefinements = 3

// searchObjects looks for a witness among the writes whose last satisfies wanted. It is Found only if it sets one.
func (p *proof) searchObjects(q sequence, wanted goal) solver.Answer {
	if p.isTooSlow() {
		return solver.Unknown
	}
	for round := 0; ; round++ {
		p.rules.useAll = p.rules.useAll || round > maxRefinements
		refined := false
		search := p.rules.newSearch(p.cache, nil)
		outcome := p.before.search(search, q, wanted, func(writes candidate) bool {
			isWitness, objections := p.confirm(q, writes)
			if !isWitness && q.fromStored && p.before.differsFromStorage() {
				// What storage returns may not be valid as a create, but the update's own object may turn into it.
				isWitness, _ = p.confirm(q, candidate{runtime.DeepCopyJSON(writes.sent()), writes.sent()})
			}
			refined = !isWitness && p.rules.useViolated(objections)
			return isWitness || refined
		})
		switch {
		case refined:
		case outcome == solver.Unknown && !q.isBrief && p.rules.leavesOutSome():
			p.rules.useAll = true
		default:
			p.doubt |= search.Doubt()
			return outcome
		}
	}
}

// maxRequired is about how many values a write may have for free.
const maxRequired = 200

// isTooSlow reports whether the budget is spent, and an object with the changed value must have, or be refused for, so many others that it is not free.
func (p *proof) isTooSlow() bool {
	for at := p.at; at != nil && p.cache.Budget.IsSpent(); at = at.Parent {
		if at.Old != nil && at.New != nil && len(at.Old.Keywords.Required)+len(at.New.Keywords.Required)+len(at.New.Keywords.XValidations) > maxRequired {
			return true
		}
	}
	return false
}

// confirm makes a candidate the witness if it is one. Otherwise it returns what the old CRD objects to.
func (p *proof) confirm(q sequence, writes candidate) (bool, field.ErrorList) {
	p.omit.edit(p.target, writes.sent())
	old := p.before.replay(writes)
	if !old.isAccepted() && !p.isUnrelated(old, writes.sent()) {
		p.refusedAtTarget = p.refused != nil && p.targetMayBe(schema.Container)
		return false, old.errors
	}
	seen, isShown := p.observe(writes.sent(), old)
	switch {
	case isShown && old.isAccepted():
		p.witness = &witness{q, writes, seen}
		return true, nil
	case isShown:
		p.shownButForUnrelated = true
	// A list that is too long to build is sent short.
	case old.isAccepted() && seen.isAccepted && !p.targetMayBe(schema.Array):
		p.refuted = true
	}
	return false, old.errors
}

// replayed is what a CRD makes of a sequence of writes.
type replayed struct {
	// replaced is the object that the last write found in storage, and result the one that it leaves.
	replaced, result apiserver.Object
	// errors are those of all writes, masked ones included.
	errors     field.ErrorList
	hasUnknown bool
}

func (r replayed) isAccepted() bool {
	return len(r.errors) == 0 && !r.hasUnknown
}

func (s *side) replay(writes candidate) (r replayed) {
	for _, object := range writes {
		reply := s.write(r.result, object, false)
		r = replayed{r.result, reply.Object, slices.Concat(r.errors, reply.Errors, reply.Masked), r.hasUnknown || len(reply.Unknown) > 0}
	}
	return r
}

// write creates an object, or replaces a stored one. atOnce is for a client that knows of no status subresource.
func (s *side) write(stored, object apiserver.Object, atOnce bool) apiserver.Reply {
	switch {
	case stored == nil && atOnce:
		return s.endpoint.CreateAtOnce(object)
	case stored == nil:
		return s.endpoint.Create(object)
	case atOnce:
		return s.endpoint.UpdateAtOnce(stored, object)
	}
	return s.endpoint.Update(stored, object)
}

// observe sends the last write to the new CRD, with what the old one had stored before it.
func (p *proof) observe(sent apiserver.Object, old replayed) (observation, bool) {
	if p.resends {
		return p.observeResent(sent, old)
	}
	now := p.after.write(old.replaced, sent, p.atOnce)
	seen, isShown := p.refusal(sent, now)
	if !isShown && len(now.Errors) == 0 {
		seen, isShown = p.alteration(sent, old.result, now)
	}
	if !isShown && p.effects != nil {
		seen, isShown = p.alteration(sent, old.result, apiserver.Reply{Object: p.after.endpoint.Read(old.result), Unknown: now.Unknown})
	}
	if old.replaced != nil && (seen.effect == finding.Rejected || seen.isUnknownField) {
		seen.effect = finding.UpdateRefused
	}
	seen.errors, seen.isAccepted = now.Errors, now.Accepted()
	return seen, isShown
}

func (p *proof) targetMayBe(kinds schema.Kinds) bool {
	return p.target.Old != nil && p.target.Old.Kinds.Has(kinds)
}

// isUnrelated reports whether nothing that the old CRD objects to bears on the change.
func (p *proof) isUnrelated(old replayed, sent apiserver.Object) bool {
	linked, targets := p.rules.linked(), valuePaths(p.target, sent)
	return !old.hasUnknown && !slices.ContainsFunc(old.errors, func(err *field.Error) bool {
		if fromLinked, fromOther := p.rules.sourceOf(err, linked); fromLinked || fromOther {
			return fromLinked
		}
		subject := subjectOf(err)
		return !isAboutUnfitBound(err) && slices.ContainsFunc(targets, func(at valuePath) bool {
			return isAtOrBelow(subject, at.dotted()) || isAtOrBelow(at.dotted(), subject)
		})
	})
}

// isAboutUnfitBound recognises the error that every number gets under a bound that its type
// cannot hold. Older servers accept those numbers, so clusters may well have such objects.
func isAboutUnfitBound(err *field.Error) bool {
	return strings.Contains(err.Detail, " boundary value must be of type ") || strings.HasPrefix(err.Detail, "MultipleOf value must be of type ")
}
