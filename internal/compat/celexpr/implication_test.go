package celexpr_test

import (
	"encoding/json"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/crdtest"
	"github.com/crdgate/crdgate/internal/schema"
)

// ruled is a schema with one rule, for the solver and for Kubernetes' validator.
type ruled struct {
	node      *schema.Node
	validator *cel.Validator
}

func withRule(t *testing.T, text, rule string) ruled {
	t.Helper()
	props := crdtest.Props(t, text)
	props.XValidations = apiextensions.ValidationRules{{Rule: rule}}
	root := &apiextensions.JSONSchemaProps{Type: "object", Properties: map[string]apiextensions.JSONSchemaProps{"spec": *props}}
	node := schema.Root(root, false, apiextensions.CustomResourceSubresources{}).Fields["spec"]
	return ruled{node, cel.NewValidator(node.Structural(), false, celconfig.PerCallLimit)}
}

func (r ruled) accepts(t *testing.T, value, prior any) bool {
	t.Helper()
	errs, _ := r.validator.Validate(t.Context(), nil, r.node.Structural(), value, prior, celconfig.RuntimeCELCostBudget)
	return len(errs) == 0
}

// counterexample looks for a value, or an update, that Kubernetes accepts under one rule and refuses under the other.
func counterexample(t *testing.T, before, after ruled) (outcome solver.Outcome, example string) {
	t.Helper()
	search := constraints.NewSearch(&solver.Cache{})
	slot := search.Updating(before.node)
	outcome = search.Solve(solver.And(slot.Is(schema.Present), solver.Not(constraints.Rule(after.node, 0, slot))), func(m *solver.Model) bool {
		value, _ := m.Value(slot)
		prior, _ := m.Value(slot.Prior())
		text, _ := json.Marshal([]any{prior, value})
		example = string(text)
		return before.accepts(t, value, prior) && !after.accepts(t, value, prior)
	})
	return outcome, example
}

const (
	text     = `{type: string, maxLength: 64}`
	integer  = `{type: integer}`
	texts    = `{type: array, maxItems: 16, items: ` + text + `}`
	labels   = `{type: object, maxProperties: 16, additionalProperties: ` + text + `}`
	fields   = `{type: object, properties: {a: ` + integer + `, b: ` + integer + `, s: ` + text + `, t: ` + text + `, l: ` + texts + `, m: ` + labels + `}}`
	duration = `{type: string, format: duration}`
)

// implication is two rules, of which the second accepts all that the first does.
type implication struct{ schema, strict, loose string }

func expectProved(t *testing.T, schema, premise, conclusion string) {
	t.Helper()
	if outcome, example := counterexample(t, withRule(t, schema, premise), withRule(t, schema, conclusion)); outcome != solver.Impossible {
		t.Errorf("%s implies %s, but got outcome %v, last with %s", premise, conclusion, outcome, example)
	}
}

// expectStrict wants a proof in one direction and a confirmed counterexample in the other.
func expectStrict(t *testing.T, tests []implication) {
	t.Helper()
	for _, test := range tests {
		expectProved(t, test.schema, test.strict, test.loose)
		if outcome, example := counterexample(t, withRule(t, test.schema, test.loose), withRule(t, test.schema, test.strict)); outcome != solver.Found {
			t.Errorf("%s does not imply %s, but got outcome %v, last with %s", test.loose, test.strict, outcome, example)
		}
	}
}

func expectEquivalent(t *testing.T, tests []implication) {
	t.Helper()
	for _, test := range tests {
		expectProved(t, test.schema, test.strict, test.loose)
		expectProved(t, test.schema, test.loose, test.strict)
	}
}

func TestCoreLanguage(t *testing.T) {
	expectStrict(t, []implication{
		{integer, "self > 5", "self >= 5"},
		{integer, "self % 4 == 0", "self % 2 == 0"},
		{integer, "self == oldSelf", "self >= oldSelf"},
		{text, "self.startsWith('ab')", "self.contains('b')"},
		{text, "self in ['a', 'b']", "size(self) == 1"},
		{text, "self.matches('^[a-z]+$')", "self.lowerAscii() == self"},
		{duration, "self >= duration('1m')", "self > duration('30s')"},
		{fields, "self.a > 0", "!has(self.a) || self.a > 0"},
		{fields, "self.a < self.b", "self.a <= self.b"},
		{fields, "has(self.a) != has(self.b)", "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) <= 1"},
		{texts, "self.exists_one(x, x == 'a')", "'a' in self"},
		{texts, "self.all(x, x == 'a')", "self.filter(x, x == 'b').size() == 0"},
		{labels, "self.all(k, k == 'a')", "!('b' in self)"},
		{labels, "self.all(k, v, v == 'a')", "self.all(k, self[k] != 'b')"},
	})
	expectEquivalent(t, []implication{
		{integer, "self > 5", "!(6 > self)"},
		{fields, "!has(self.a) || self.a > 0", "self.?a.orValue(1) > 0"},
		{fields, "self.a > 0 || self.b > 0", "self.b > 0 || self.a > 0"},
		{fields, "has(self.a) ? has(self.b) : true", "!has(self.a) || has(self.b)"},
		{texts, "sets.contains(['a', 'b'], self)", "self.all(x, x in ['a', 'b'])"},
		{text, "isURL(self)", "isURL(self) || isURL(self)"},
	})
}
