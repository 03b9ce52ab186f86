package compat

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

// FailingRules returns the new CEL rules that fail to evaluate, for reading an absent
// field, on an object that the rest of the new CRD accepts. Each has that object as its witness.
// A rule is new unless some version of the old CRD has it on the same field. before is nil for a new CRD.
// It stops once the server's budget is tight.
func FailingRules(server *apiserver.Server, before, after *crd.CRD) (differences []Difference) {
	var earlier []*side
	if before != nil {
		for _, version := range before.Versions() {
			earlier = append(earlier, newSide(server, before, version, true))
		}
	}
	cache := &solver.Cache{Budget: server.Budget}
	for _, version := range after.Versions() {
		own := newSide(server, after, version, true)
		hasAllRules := func(other *side) bool { return !gainsRule(other.version.Schema, version.Schema) }
		if !version.Served || !own.isComplete() || !gainsRule(nil, version.Schema) || slices.ContainsFunc(earlier, hasAllRules) {
			continue
		}
		crddiff.Walk(pairOf(own, own), func(p *pair, descend func()) {
			for _, rule := range rulesNewTo(earlier, p) {
				if server.Budget.IsTight() {
					return
				}
				if found := findFailure(own, cache, rule); found != nil {
					differences = append(differences, *found)
				}
			}
			descend()
		})
	}
	return differences
}

// gainsRule is a quick test, on the text alone, of whether a schema has a rule that another lacks there. Either may be nil.
func gainsRule(before, after *apiextensions.JSONSchemaProps) bool {
	return after != nil && nodeGainsRule(ptr.Deref(before, apiextensions.JSONSchemaProps{}), *after)
}

// nodeGainsRule takes values, since a pointer to each field of a large schema would be a copy on the heap.
func nodeGainsRule(before, after apiextensions.JSONSchemaProps) bool {
	for _, rule := range after.XValidations {
		if !slices.ContainsFunc(before.XValidations, func(old validationRule) bool { return old.Rule == rule.Rule }) {
			return true
		}
	}
	for name, field := range after.Properties {
		if nodeGainsRule(before.Properties[name], field) {
			return true
		}
	}
	return after.Items != nil && gainsRule(ptr.Deref(before.Items, apiextensions.JSONSchemaPropsOrArray{}).Schema, after.Items.Schema) ||
		after.AdditionalProperties != nil &&
			gainsRule(ptr.Deref(before.AdditionalProperties, apiextensions.JSONSchemaPropsOrBool{}).Schema, after.AdditionalProperties.Schema)
}

// rulesNewTo returns the rules of a pair's new node that none of some versions has there.
func rulesNewTo(earlier []*side, p *pair) (rules []newRule) {
	// A rule on a value without fields has none to miss.
	if len(p.New.Keywords.XValidations) == 0 || !p.New.Kinds.Has(schema.Container) {
		return nil
	}
	var known []ruleSet
	for _, version := range earlier {
		if node := p.In(version.root()); node != nil {
			known = append(known, newRuleSet(node))
		}
	}
	for i, written := range p.New.Keywords.XValidations {
		if slices.ContainsFunc(known, func(set ruleSet) bool { return set.has(written) }) {
			continue
		}
		if parsed, err := celexpr.Parse(written.Rule); err == nil {
			rules = append(rules, newRule{validationRule: written, Rule: parsed, at: p, index: i, isChanged: true})
		}
	}
	return rules
}

// findFailure treats the rule as a change to the version without it, which a failed evaluation is the harm of.
func findFailure(own *side, cache *solver.Cache, rule newRule) *Difference {
	negated, err := celexpr.Parse("!(" + rule.validationRule.Rule + "\n)")
	if err != nil {
		return nil
	}
	node, isOptional, inputs := rule.at.New, isOptionalOldSelf(rule.validationRule), rule.Inputs()
	fails := func(value *solver.Slot) solver.Formula {
		var lacks []solver.Formula
		for _, input := range inputs {
			lacks = append(lacks, lacksField(value, input))
			if rule.UsesOldSelf && value.Prior() != nil {
				lacks = append(lacks, lacksField(value.Prior(), input))
			}
		}
		return solver.And(solver.Or(lacks...), solver.Not(rule.Holds(value, node, isOptional)), solver.Not(negated.Holds(value, node, isOptional)))
	}
	q := sequence{isBrief: true}
	if rule.UsesOldSelf {
		q.updates = []update{anyChange}
	}

	// Nearly every rule guards its reads, which shows without any other rule and without a copy of the schema.
	search := constraints.NewPartialSearch(cache, func(*solver.Slot, *validationRule) bool { return false })
	value := q.values(search, own, rule.at)[len(q.updates)]
	if search.SolveBriefly(solver.And(value.Is(schema.Present), fails(value)), func(*solver.Model) bool { return true }) == solver.Impossible {
		return nil
	}

	c := newComparison(own.withoutRule(node, rule.index), own, cache)
	o := rule.obligation("", fails)
	byRule := o.refused
	o.refused = func(err *field.Error, subject, target string) bool {
		return strings.HasPrefix(err.Detail, noSuchKey) && byRule(err, subject, target)
	}
	p := c.newProof(o)
	if p.searchObjects(q, func(object *solver.Slot) solver.Formula { return solver.And(hasSpec(object), p.isHurt(object)) }) != solver.Found {
		return nil
	}
	p.shrinkWitness()
	witness := p.publishWitness()
	witness.Effect = finding.RuleFails
	_, key, _ := strings.Cut(witness.Detail, noSuchKey)
	key, _, _ = strings.Cut(key, " evaluating rule: ")
	return &Difference{
		Kind: CELRuleFails, Version: own.version.Name, Field: rule.at.FieldPath(), Path: o.path, Edit: o.edit, Witness: witness,
		Message: fmt.Sprintf("has a rule that fails to evaluate where %s is left out, %s", key, clip(rule.Canonical)),
	}
}

const noSuchKey = "no such key: "

// hasSpec keeps out the object without a spec, which generated CRDs allow and nobody writes.
func hasSpec(object *solver.Slot) solver.Formula {
	var parts []solver.Formula
	for ; object != nil && object.Node.Fields["spec"] != nil; object = object.Prior() {
		parts = append(parts, object.Field("spec").Is(schema.Present))
	}
	return solver.And(parts...)
}

// lacksField holds when a declared field on a path below a value is absent.
func lacksField(value *solver.Slot, path []string) solver.Formula {
	switch {
	case len(path) == 0:
		return solver.False
	case path[0] == celexpr.AnyElement:
		return solver.Some(value, func(element *solver.Slot) solver.Formula { return lacksField(element, path[1:]) })
	case value.Node.Fields[path[0]] == nil:
		return solver.False
	}
	next := value.Field(path[0])
	return solver.Or(next.Is(schema.Absent), solver.And(next.Is(schema.Present), lacksField(next, path[1:])))
}

// withoutRule returns the version as it would be without one rule of a node.
func (s *side) withoutRule(node *schema.Node, index int) *side {
	edited := s.withSchema(func(other *schema.Node, keywords *apiextensions.JSONSchemaProps) {
		if other == node {
			keywords.XValidations = slices.Delete(slices.Clone(keywords.XValidations), index, index+1)
		}
	})
	return newSide(s.server, edited.crd, edited.version, true)
}
