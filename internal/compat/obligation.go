package compat

import (
	"cmp"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/schema"
)

// obligation is a change, and what has to be impossible for it to be safe.
type obligation struct {
	kind Kind
	edit Edit
	// hurts holds at least for the values at the pair that the change would hurt. It is nil for a rule's cost, which no formula states.
	at    *pair
	hurts goal
	// exact says that it holds for no others, so that a value which satisfies it proves the break.
	exact    bool
	requests requests
	// inputs are the paths that hurts looks at, if that is not the target's.
	inputs [][]string
	// rule is the CEL rule in question, if there is one.
	rule *newRule
	// source is as in a Difference.
	source finding.Path

	harm
	// field is the one to report, if that is not the target.
	field *pair
	// path and oldPath are the keyword in the two documents.
	path, oldPath manifest.Path
	// change says what changed. message, if set, says it better with a value that is hurt.
	change  string
	message func(example any) string
}

// record is a difference whose witness, if it has one, is not yet in its final form.
type record struct {
	Difference
	// proof is nil for a difference that needed no search.
	proof *proof
}

func (r *record) hasWitness() bool {
	return r.proof != nil && r.proof.witness != nil
}

// judge decides an obligation and records it unless it is safe. It returns the record, or nil.
func (c *comparison) judge(o obligation) *record {
	oldPath := o.oldPath
	if o.kind == FieldRemoved {
		oldPath = nil // the field is gone, whatever its schema was
	}
	if c.isUnreadable(oldPath, o.path) {
		return nil
	}
	p := c.newProof(o)
	if !c.isInFocus(cmp.Or(o.field, o.target)) {
		return c.record(p, Safe)
	}
	return c.record(p, p.decide())
}

func (c *comparison) record(p *proof, outcome Outcome) *record {
	d := Difference{Kind: p.kind, Edit: p.edit, Field: cmp.Or(p.field, p.target).FieldPath(), Path: p.path, OldPath: p.oldPath, Message: p.change}
	// The error for a kept null can be at any value around it, and so cannot be traced to this finding.
	d.AlwaysCounts, d.source = p.resends || p.omit == addNull, p.source
	switch outcome {
	case Safe:
		c.proved[constraintOf(d.Site())] = true
		return nil
	case Undecided:
		d.Kind, d.Doubt, p.message = ChangeUndecided, p.describeDoubt(), nil
	}
	r := c.add(d)
	r.proof = p
	return r
}

// prove records that a keyword, or with none the whole value, hurts no object, where that took no obligation of its own.
func (c *comparison) prove(p *pair, keyword, item string) {
	c.proved[constraintOf(finding.ChangeID{Path: p.FieldPath(), Keyword: keyword, Item: item})] = true
}

// describeDoubt says what stopped the searches.
func (p *proof) describeDoubt() string {
	switch {
	case p.cache.Budget.IsSpent():
		return "the other changes have used up the budget for the search"
	case p.hurts == nil:
		return "its estimated cost is too high, and no object that was built reaches the limit"
	case p.doubt != 0:
		return p.doubt.String()
	case !p.before.isComplete():
		return "a part of the old schema cannot be read"
	}
	return "no object that was built shows a break"
}

// decide looks first at the changed node alone, which settles most changes, and then for whole objects.
func (p *proof) decide() Outcome {
	// Even a search of the node alone looks at each of its rules.
	if p.rule != nil && p.isTooSlow() {
		return Undecided
	}
	covering, further := p.sequences(p.requests)
	open := slices.DeleteFunc(covering, func(q sequence) bool { return p.searchNode(q) == solver.Impossible })
	if len(open) == 0 {
		return Safe
	}
	isRuledOut := true
	for _, q := range open {
		answer := p.searchObjects(q, p.isHurt)
		isRuledOut = isRuledOut && answer == solver.Impossible
		if p.witness != nil {
			return Breaking
		}
	}
	// Where a template hides a part, the schema may accept objects that the search cannot see.
	if isRuledOut && p.before.isComplete() {
		return Safe
	}
	// An object that the new CRD refuses for a missing field cannot show what it reads back as.
	if !isRuledOut && p.effects != nil && gainsRequired(p.at) {
		withRequired := func(object *solver.Slot) solver.Formula {
			return solver.And(p.isHurt(object), hasNewlyRequired(p.at, p.target, object))
		}
		if p.searchObjects(sequence{isBrief: true}, withRequired) == solver.Found {
			return Breaking
		}
	}
	for _, q := range further {
		if !isRuledOut && !p.wasNeverStored() && p.searchObjects(q, p.isHurt) == solver.Found {
			return Breaking
		}
	}
	result := p.decideWithoutWitness(open)
	if result == Undecided && p.rule != nil && p.guessWitness() {
		return Breaking
	}
	return result
}

// wasNeverStored reports whether the harm is the loss of a value that the old storage version dropped too, which no writes can show.
func (p *proof) wasNeverStored() bool {
	return p.refused == nil && slices.Equal(p.effects, []finding.Effect{finding.Pruned}) &&
		p.before.differsFromStorage() && p.target.In(p.before.storage().root()) == nil
}

// decideWithoutWitness keeps a sure break an error, however hard the rest of an object is to build.
func (p *proof) decideWithoutWitness(open []sequence) Outcome {
	switch {
	case p.shownButForUnrelated:
		return Breaking
	case p.exact && p.refused == nil && !p.refuted:
		// A field that is lost or filled in needs no particular value, so only a proof could have cleared it.
		return Breaking
	}
	p.rules.useOnlyLinked()
	isPossible, isRuledOut := false, true
	for _, q := range open {
		outcome := p.searchNode(q)
		isPossible = isPossible || outcome == solver.Found && q.updates == nil
		isRuledOut = isRuledOut && outcome == solver.Impossible
	}
	switch {
	case isRuledOut:
		return Safe
	case isPossible && p.exact && !p.refuted && !p.refusedAtTarget && !p.isConstrainedFromAbove():
		return Breaking
	}
	return Undecided
}

// isConstrainedFromAbove reports whether a rule or combinator of an ancestor may rule out the values that are hurt.
func (p *proof) isConstrainedFromAbove() bool {
	for above := p.at.Parent; above != nil; above = above.Parent {
		path := pathBelow(above, p.target)
		if slices.ContainsFunc(above.Old.Keywords.XValidations, func(rule validationRule) bool { return mayObserve(rule, path) }) ||
			slices.ContainsFunc(above.Old.Branches(), func(branch *schema.Node) bool { return len(branch.Fields) > 0 }) {
			return true
		}
	}
	return false
}
