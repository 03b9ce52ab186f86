package compat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

const validations = "x-kubernetes-validations"

type validationRule = apiextensions.ValidationRule

func isOptionalOldSelf(rule validationRule) bool {
	return ptr.Deref(rule.OptionalOldSelf, false)
}

func (c *comparison) compareRules(p *pair) {
	for i, rule := range p.New.Keywords.XValidations {
		unchanged := hasRule(p.Old, rule)
		if unchanged && !readsAny(p, rule, c.retyped[p]) {
			continue
		}
		// A rule that does not parse is reported as invalid.
		parsed, err := celexpr.Parse(rule.Rule)
		if err != nil {
			continue
		}
		if parsed.UsesOldSelf && !isOptionalOldSelf(rule) && c.followsFromImmutability(p, parsed) {
			continue
		}
		change := "has a new or changed rule, "
		if unchanged {
			change = "has a rule that now reads a value as another type, "
		}
		s := refusalObligation(CELRuleTightened, p, validations, change+clip(parsed.Canonical), func(value *solver.Slot) solver.Formula {
			return solver.And(arrivesUnaltered(p, value), solver.Not(constraints.Rule(p.New, i, value)))
		})
		// A translation may stand in for what it cannot see into, so only the real validator proves a break.
		s.exact, s.refused, s.path = false, refusedByRule(rule), p.NewPath(validations, strconv.Itoa(i), "rule")
		s.edit = ruleEdit(p, rule)
		if parsed.UsesOldSelf && isOptionalOldSelf(rule) {
			s.modes = []mode{creating, updating}
		} else if parsed.UsesOldSelf {
			s.modes = []mode{updating}
		}
		d := c.judge(s)
		switch {
		case d == nil || d.Kind == ChangeUndecided:
		case parsed.UsesOldSelf && (d.Witness == nil || d.Witness.Update != nil):
			d.Kind, d.Message = TransitionRuleTightened, "refuses updates that were accepted, by the rule "+clip(parsed.Canonical)
		default:
			d.Message = "refuses values that were accepted, by the rule " + clip(parsed.Canonical)
		}
	}
}

// hasRule reports whether a node has a rule, however it is spelt.
func hasRule(node *schema.Node, rule validationRule) bool {
	rules := slices.DeleteFunc(slices.Clone(node.Keywords.XValidations), func(old validationRule) bool {
		return isOptionalOldSelf(old) != isOptionalOldSelf(rule)
	})
	// Comparing the text first spares parsing nearly every rule.
	return slices.ContainsFunc(rules, func(old validationRule) bool { return old.Rule == rule.Rule }) ||
		slices.ContainsFunc(rules, func(old validationRule) bool {
			before, oldErr := celexpr.Parse(old.Rule)
			after, newErr := celexpr.Parse(rule.Rule)
			return oldErr == nil && newErr == nil && before.Canonical == after.Canonical
		})
}

// readsAny reports whether a rule of a pair may read the value of any of some pairs at or below it.
func readsAny(p *pair, rule validationRule, below []*pair) bool {
	return slices.ContainsFunc(below, func(other *pair) bool {
		parsed, err := celexpr.Parse(rule.Rule)
		path := pathBelow(p, other)
		return err == nil && parsed.MayObserve(path[:min(len(path), 1)]...)
	})
}

// refusedByRule tells a rule's errors from those of its neighbours by their text, where that is fixed.
func refusedByRule(rule validationRule) func(*field.Error, string, string) bool {
	text := strings.TrimSpace(cmp.Or(rule.Message, rule.Rule))
	return func(err *field.Error, subject, target string) bool {
		switch {
		case subject != target && (rule.FieldPath == "" || !isAtOrBelow(subject, target)), strings.HasPrefix(err.Detail, "rule compile"):
			return false
		case err.Type == field.ErrorTypeDuplicate:
			return rule.Reason != nil && *rule.Reason == apiextensions.FieldValueDuplicate
		}
		return rule.MessageExpression != "" || strings.Contains(err.Detail, text)
	}
}
