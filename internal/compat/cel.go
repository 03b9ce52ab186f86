package compat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/cel-go/common/operators"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

const validations = "x-kubernetes-validations"

type validationRule = apiextensions.ValidationRule

func isOptionalOldSelf(rule validationRule) bool {
	return ptr.Deref(rule.OptionalOldSelf, false)
}

// newRule is a CEL rule of the new schema.
type newRule struct {
	validationRule
	*celexpr.Rule
	at    *pair
	index int
	// isChanged is false if the old node has the same rule.
	isChanged bool
	// prefers, if set, says which values to try first.
	prefers goal
}

func (c *comparison) compareRules(p *pair) {
	before, replacesRule := newRuleSet(p.Old), sync.OnceValue(func() bool { return losesRule(p) })
	costs := sync.OnceValue(func() []apiserver.RuleEstimate { return estimateWithSizes(p, declaredSize) })
	for i, written := range p.New.Keywords.XValidations {
		rule := newRule{validationRule: written, at: p, index: i, isChanged: !before.has(written)}
		if !rule.isChanged && !c.changesMeaningBelow(p) {
			continue
		}
		var err error
		if rule.Rule, err = celexpr.Parse(written.Rule); err != nil {
			continue
		}
		var found *record
		if !rule.UsesOldSelf || rekeyedListAbove(p) == nil {
			found = c.judgeRule(rule)
		}
		if found == nil {
			found = c.judgeUnseenDefaults(rule)
		}
		if found == nil && rule.isChanged && c.judgesCostAt(p) && i < len(costs()) {
			found = c.judgeCost(rule, costs()[i].MaxCost)
		}
		if found != nil && (!rule.isChanged || replacesRule()) {
			found.Change = finding.Changed
		}
	}
}

// losesRule reports whether the old node has a rule that the new one lacks.
func losesRule(p *pair) bool {
	kept := newRuleSet(p.New)
	return slices.ContainsFunc(p.Old.Keywords.XValidations, func(old validationRule) bool { return !kept.has(old) })
}

// judgeRule asks whether the rule is false for some value, if it is new or reads a value as another type.
func (c *comparison) judgeRule(rule newRule) *record {
	p, change := rule.at, "has a new or changed rule, "
	var source finding.Path
	if !rule.isChanged {
		read := slices.IndexFunc(c.retyped[p], func(below *pair) bool {
			// The keys of a list matter only to +, which joins by them.
			hasOnlyOtherKeys := below.Old.ListType() == "map" && below.New.ListType() == "map"
			return rule.MayRead(pathBelow(p, below)...) && (!hasOnlyOtherKeys || rule.Calls(operators.Add))
		})
		if read < 0 {
			return nil
		}
		change, source = "has a rule that now reads a value as another type, ", c.retyped[p][read].FieldPath()
	}
	if rule.requests() == updatesOnly && c.followsFromImmutability(p, rule.Rule) {
		c.prove(p, validations, rule.validationRule.Rule)
		return nil
	}
	o := rule.obligation(change, func(value *solver.Slot) solver.Formula {
		isRefused := solver.And(arrivesUnaltered(p, value), solver.Not(constraints.Rule(p.New, rule.index, value)))
		if rule.prefers != nil {
			return solver.And(isRefused, rule.prefers(value))
		}
		return isRefused
	})
	o.source = source
	return c.judgeRuleObligation(rule, o)
}

func (c *comparison) judgeRuleObligation(rule newRule, o obligation) *record {
	found := c.judge(o)
	switch {
	case found == nil || found.Kind == ChangeUndecided:
	case rule.UsesOldSelf && (!found.hasWitness() || len(found.proof.witness.writes) > 1):
		found.Kind, found.Message = TransitionRuleTightened, "refuses updates that were accepted, by the rule "+clip(rule.Canonical)
	default:
		found.Message = "refuses values that were accepted, by the rule " + clip(rule.Canonical)
	}
	return found
}

// obligation is never exact: a translation may stand in for what it cannot see into, so only the real validator proves a break.
func (r newRule) obligation(change string, hurts goal) obligation {
	p, written := r.at, r.validationRule
	return obligation{
		kind: CELRuleTightened, edit: Edit{Keyword: validations, Change: finding.Added, Item: written.Rule, RuleMessage: r.Message}, change: change + clip(r.Canonical),
		at: p, hurts: hurts, requests: r.requests(), inputs: inputsOf(written, pathBelow(nil, p)), rule: &r,
		harm: harm{target: p, refused: refusedByRule(p.New, r.index)},
		path: p.NewPath(validations, strconv.Itoa(r.index), "rule"), oldPath: p.OldPath(validations),
	}
}

func (r newRule) requests() requests {
	switch {
	case !r.UsesOldSelf:
		return anyWrite
	case isOptionalOldSelf(r.validationRule):
		return createsAndUpdates
	}
	return updatesOnly
}

func isTransitionRule(rule validationRule) bool {
	parsed, err := celexpr.Parse(rule.Rule)
	return err == nil && parsed.UsesOldSelf
}

// mayObserve reports whether a rule's result can depend on what stands at a path below its node.
func mayObserve(rule validationRule, path []string) bool {
	parsed, err := celexpr.Parse(rule.Rule)
	return err != nil || parsed.MayObserve(path...)
}

// ruleSet is the rules of a node, however they are spelt.
type ruleSet struct {
	written   map[ruleKey]bool
	canonical func() map[ruleKey]bool
}

type ruleKey struct {
	text            string
	optionalOldSelf bool
}

func newRuleSet(node *schema.Node) ruleSet {
	keys := func(keyOf func(validationRule) ruleKey) map[ruleKey]bool {
		set := map[ruleKey]bool{}
		for _, rule := range node.Keywords.XValidations {
			set[keyOf(rule)] = true
		}
		return set
	}
	return ruleSet{keys(writtenKey), sync.OnceValue(func() map[ruleKey]bool { return keys(canonicalKey) })}
}

// has compares the text first, which spares parsing nearly every rule.
func (s ruleSet) has(rule validationRule) bool {
	return s.written[writtenKey(rule)] || len(s.written) > 0 && s.canonical()[canonicalKey(rule)]
}

func writtenKey(rule validationRule) ruleKey {
	return ruleKey{rule.Rule, isOptionalOldSelf(rule)}
}

func canonicalKey(rule validationRule) ruleKey {
	if parsed, err := celexpr.Parse(rule.Rule); err == nil {
		rule.Rule = parsed.Canonical
	}
	return writtenKey(rule)
}

// refusedByRule tells the errors of one of a node's rules from those of its keywords and its other rules.
func refusedByRule(node *schema.Node, index int) errorMatcher {
	rules := node.Keywords.XValidations
	rule := &rules[index]
	return func(err *field.Error, subject, target string) bool {
		if subject != target && (rule.FieldPath == "" || !isAtOrBelow(subject, target)) || !isErrorOf(rule, err) {
			return false
		}
		return hasMessageOf(rule, err) || !slices.ContainsFunc(rules, func(other validationRule) bool { return hasMessageOf(&other, err) })
	}
}

// isErrorOf reports whether an error may come from a rule, going by its text and type.
func isErrorOf(rule *validationRule, err *field.Error) bool {
	reason := field.ErrorType(ptr.Deref(rule.Reason, apiextensions.FieldValueInvalid))
	// The server drops the message of a duplicate, and every message of a keyword names the field "in body".
	isComputed := rule.MessageExpression != "" && !strings.Contains(err.Detail, "in body")
	return hasMessageOf(rule, err) || err.Type == reason && (isComputed || reason == field.ErrorTypeDuplicate)
}

// hasMessageOf reports whether an error ends in a rule's fixed message, as both a refusal and a failed evaluation do.
func hasMessageOf(rule *validationRule, err *field.Error) bool {
	before, found := strings.CutSuffix(err.Detail, strings.TrimSpace(cmp.Or(rule.Message, rule.Rule)))
	return found && (before == "" || strings.HasSuffix(before, "rule: ")) && !strings.HasPrefix(before, "rule compile")
}
