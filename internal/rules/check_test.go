package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/test/crdtest"
	"github.com/crdgate/crdgate/internal/test/fixture"
)

// withRule adds a rule for the length of a test.
func withRule(t *testing.T, rule *Rule) {
	listed := all
	all = append(slices.Clone(all), rule)
	t.Cleanup(func() { all = listed })
}

func inFile(t *testing.T, file string, text []byte) *manifest.Document {
	doc := crdtest.Document(t, text)
	doc.File = file
	return doc
}

func TestEqualPairsAreCheckedOnceAndKeepTheirOwnChanges(t *testing.T) {
	checks := 0
	withRule(t, &Rule{Name: "counter", compare: func(*pass) { checks++ }})
	before := withSpec("size: {type: integer}")
	after := withSpec("size: {type: integer}", `x-kubernetes-validations: [{rule: "!has(self.size) || self.size > 0"}, {rule: "!has(self.size) || self.size < 9"}]`)
	var cache Cache[string]
	changes := map[finding.ChangeID]bool{}
	for _, file := range []string{"a.yaml", "b.yaml"} {
		for _, d := range cache.Check("equal", Pair{Old: inFile(t, file, before), New: inFile(t, file, after)}).Diagnostics {
			changes[d.ChangeID] = true
			if d.New.File != file {
				t.Errorf("a diagnostic for %s is in %s", file, d.New.File)
			}
		}
	}
	if checks != 1 || len(changes) != 4 {
		t.Errorf("got %d checks and the changes %v", checks, changes)
	}
}

func TestAPanicBecomesADiagnostic(t *testing.T) {
	withRule(t, &Rule{Name: "crash", lint: func(*pass) { panic("while checking") }})
	found := Check(Pair{New: inFile(t, "a.yaml", []byte(fixture.Widget))})
	if len(found) != 1 || found[0].Rule != CheckFailed.Name || found[0].New.File != "a.yaml" || !strings.Contains(found[0].Stack, t.Name()) {
		t.Errorf("got %+v", found)
	}
}

func TestSupersedersAreRules(t *testing.T) {
	for _, rule := range all {
		for _, by := range rule.SupersededBy {
			if _, ok := Lookup(by.Rule); !ok {
				t.Errorf("%s names %s", rule.Name, by.Rule)
			}
		}
	}
}

func TestVerdictsAndBreaksAgree(t *testing.T) {
	for _, pair := range crdtest.Pairs(t) {
		before, beforeErr := crd.Load(crdtest.Document(t, pair.Old))
		after, afterErr := crd.Load(crdtest.Document(t, pair.New))
		if err := errors.Join(beforeErr, afterErr); err != nil {
			t.Fatal(err)
		}
		s := newSubject(Pair{shared: &shared{}}, before, after)
		changes, verdicts := crddiff.Compare(before, after), s.judgement().Verdicts
		if !slices.EqualFunc(changes, verdicts, func(change crddiff.Change, verdict compat.Verdict) bool { return change.ID == verdict.Change.ID }) {
			t.Fatalf("%s: %d changes have %d verdicts", pair.Name, len(changes), len(verdicts))
		}
		found := breaks(s.compare(func(*Rule) bool { return true }))
		for _, d := range found {
			at := slices.IndexFunc(changes, func(change crddiff.Change) bool { return change.ID == d.ChangeID })
			if at < 0 || verdicts[at].Outcome == compat.Safe {
				t.Errorf("%s: %s names no change, or a safe one: %+v", pair.Name, brief(d), d.ChangeID)
			}
		}
		for _, verdict := range verdicts {
			isExplained := map[compat.Outcome]bool{compat.Safe: verdict.Reason != nil, compat.Breaking: len(found) > 0, compat.Undecided: verdict.Doubt != ""}
			if !isExplained[verdict.Outcome] {
				t.Errorf("%s: nothing stands behind the outcome %d of %+v", pair.Name, verdict.Outcome, verdict.Change.ID)
			}
		}
	}
}

func TestRulesShareOneWalkOfEachSide(t *testing.T) {
	var visits []string
	visitor := func(name, faultyType string) *Rule {
		return &Rule{Name: name, lintNode: func(p *pass, node crd.Node) {
			visits = append(visits, name)
			if node.Type == faultyType {
				p.reportAt(draft{path: crd.Join(node.Path, "type")})
			}
		}}
	}
	withRule(t, visitor("boolean", "boolean"))
	withRule(t, visitor("number", "number"))
	const flag = "a: {type: boolean}"
	var got []string
	for _, d := range check(t, withSpec(flag), withSpec(flag+", b: {type: array, items: {type: boolean}}")) {
		got = append(got, fmt.Sprint(d.Rule, " ", d.Path, " ", d.Preexisting))
	}
	slices.Sort(got)
	if want := []string{"boolean .spec.a true", "boolean .spec.b[*] false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	// The new side has five nodes. Only the rule that found something looks at the three of the old side.
	if want := append(slices.Repeat([]string{"boolean", "number"}, 5), "boolean", "boolean", "boolean"); !slices.Equal(visits, want) {
		t.Errorf("the visits are %q", visits)
	}
}
