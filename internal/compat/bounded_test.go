package compat

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"sigs.k8s.io/yaml"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/budget"
	"github.com/crdgate/crdgate/internal/crd"
)

// spent returns a budget that earlier changes have used up.
func spent() *budget.Pair {
	steps := new(budget.Run).NewPair()
	for !steps.IsSpent() {
		steps.Spend(1 << 20)
	}
	return steps
}

// withField returns a CRD whose .spec has a schema.
func withField(t *testing.T, text string) *crd.CRD {
	t.Helper()
	var schema object
	if err := yaml.Unmarshal([]byte(text), &schema); err != nil {
		t.Fatal(err)
	}
	return installable(t, schema)
}

func TestPastTheBudgetOnlyEasyChangesAreDecided(t *testing.T) {
	withRules := func(count, limit int) *crd.CRD {
		var rules []string
		for i := range count {
			rules = append(rules, fmt.Sprintf("{rule: 'self != %d'}", 100+i))
		}
		return withField(t, fmt.Sprintf("{type: integer, x-kubernetes-validations: [%s, {rule: 'self < %d'}]}", strings.Join(rules, ", "), limit))
	}
	for _, c := range []struct {
		name       string
		neighbours int
		steps      *budget.Pair
		want       Kind
	}{
		{"a rule among few", 2, spent(), CELRuleTightened},
		{"a rule among many", maxRequired, spent(), ChangeUndecided},
		{"the same within the budget", maxRequired, new(budget.Run).NewPair(), CELRuleTightened},
	} {
		found := Judge(&apiserver.Server{Budget: c.steps}, withRules(c.neighbours, 9), withRules(c.neighbours, 5), false).Differences
		if len(found) != 1 || found[0].Kind != c.want {
			t.Errorf("%s: got %+v, want the kind %d", c.name, found, c.want)
		}
	}
}

func TestTheSearchesForWarningsEndWithTheirBudget(t *testing.T) {
	unguarded := withField(t, "{type: object, properties: {a: {type: integer}}, x-kubernetes-validations: [{rule: 'self.a > 0'}]}")
	impossible := &apiextensions.JSONSchemaProps{Type: "string", Pattern: "a^"}
	for steps, want := range map[*budget.Pair]bool{new(budget.Run).NewPair(): true, spent(): false} {
		fails, isEmpty := len(FailingRules(&apiserver.Server{Budget: steps}, nil, unguarded)) > 0, NewEmptiness(steps).AcceptsNoValue(impossible)
		if fails != want || isEmpty != want {
			t.Errorf("found the failing rule: %t, and the empty field: %t; want %t", fails, isEmpty, want)
		}
	}
}

func TestWorkThatNoCostShowsIsCharged(t *testing.T) {
	var fields, names []string
	for i := range 1500 {
		fields, names = append(fields, fmt.Sprintf("f%d: {type: string}", i)), append(names, fmt.Sprint("f", i))
	}
	required := withField(t, fmt.Sprintf("{type: object, properties: {%s}, required: [%s]}", strings.Join(fields, ", "), strings.Join(names, ", ")))
	steps := new(budget.Run).NewPair()
	endpoint, writes := (&apiserver.Server{Budget: steps}).Endpoint(required.Internal, "v1", false), 0
	for ; !steps.IsTight(); writes++ {
		endpoint.Create(object{"spec": object{}})
	}
	// The validator takes the square of their number.
	if writes > 100 {
		t.Errorf("%d writes with 1,500 errors each fit the budget", writes)
	}
}
