package compat

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/finding"
)

func TestAWitnessShowsItsOwnFinding(t *testing.T) {
	const rule = `x-kubernetes-validations: [{rule: "!has(self.a) || self.a < 5", message: small}]`
	for name, test := range map[string]struct {
		before, after string
		kind          Kind
		// spec is the whole of the witness's, and detail the end of what the server says.
		spec, detail string
	}{
		"beside a field that is now required": {
			`{type: object, properties: {a: {type: integer}, b: {type: boolean}}}`,
			`{type: object, properties: {a: {type: integer}, b: {type: boolean}}, required: [b], ` + rule + `}`,
			CELRuleTightened, `{"a":5,"b":true}`, "spec: Invalid value: small",
		},
		"beside a narrower enum elsewhere": {
			`{type: object, required: [b], properties: {a: {type: integer}, b: {type: string, enum: [p, q]}}}`,
			`{type: object, required: [b], properties: {a: {type: integer}, b: {type: string, enum: [q]}}, ` + rule + `}`,
			CELRuleTightened, `{"a":5,"b":"q"}`, "spec: Invalid value: small",
		},
		"beside another keyword of its field": {
			`{type: string, enum: [aaa, b, c]}`, `{type: string, enum: [aaa, b, c], maxLength: 1, pattern: b}`,
			PatternNarrowed, `"c"`, "should match 'b'",
		},
		"beside a new required field that no old object has": {
			`{type: object, properties: {a: {type: integer}}}`,
			`{type: object, properties: {a: {type: integer}, b: {type: boolean}}, required: [b], ` + rule + `}`,
			CELRuleTightened, `{"a":5}`, "spec.b: Required value; once that is mended: spec: Invalid value: small",
		},
		"without the defaults that it can spare": {
			`{type: object, properties: {a: {type: integer}, b: {type: integer, default: 1}, c: {type: integer, default: 1}}}`,
			`{type: object, properties: {a: {type: integer}, b: {type: integer, default: 1}, c: {type: integer, default: 1}}, ` + rule + `}`,
			CELRuleTightened, `{"a":5}`, "spec: Invalid value: small",
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := compareSpecs(t, test.before, test.after)
			index := slices.IndexFunc(found, func(d Difference) bool { return d.Kind == test.kind && d.Witness != nil })
			if index < 0 {
				t.Fatalf("no such witness in %+v", found)
			}
			if w := found[index].Witness; show(w.Object["spec"]) != test.spec || !strings.HasSuffix(w.Detail, test.detail) {
				t.Errorf("got %s with %q, want %s with %q", show(w.Object["spec"]), w.Detail, test.spec, test.detail)
			}
		})
	}
}

func TestAWitnessSpellsOutHowItsObjectGotIntoStorage(t *testing.T) {
	const steps = `{type: integer, minimum: 0, maximum: 3, x-kubernetes-validations: [
		{rule: "oldSelf.hasValue() ? self <= oldSelf.value() + 1 : self == 0", optionalOldSelf: true}`
	found := compareSpecs(t, strings.ReplaceAll(steps+`]}`, "\t", ""), strings.ReplaceAll(steps+`, {rule: oldSelf != 2 || self != 3}]}`, "\t", ""))
	if len(found) != 1 || found[0].Witness == nil {
		t.Fatalf("got %+v", found)
	}
	var values []any
	for _, write := range append(found[0].Witness.History, found[0].Witness.Object, found[0].Witness.Update) {
		values = append(values, write["spec"])
	}
	if show(values) != "[0,1,2,3]" {
		t.Errorf("got %s", show(values))
	}
}

func TestARuleOfANewCRDThatFailsToEvaluate(t *testing.T) {
	var spec object
	if err := yaml.Unmarshal([]byte(`{type: object, properties: {a: {type: integer}}, x-kubernetes-validations: [{rule: self.a > 0}]}`), &spec); err != nil {
		t.Fatal(err)
	}
	c := installable(t, spec)
	found := FailingRules(new(apiserver.Server), nil, c)
	if len(found) != 1 || found[0].Witness.Effect != finding.RuleFails || show(found[0].Witness.Object["spec"]) != "{}" {
		t.Errorf("got %+v", found)
	}
	if found := FailingRules(new(apiserver.Server), c, c); len(found) > 0 {
		t.Errorf("the rule is not new, but got %+v", found)
	}
}
