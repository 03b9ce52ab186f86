package pattern

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func difference(t *testing.T, before, after string) *Language {
	t.Helper()
	language, err := New(Constraint{Pattern: before}, Constraint{Pattern: after, Negated: true})
	if err != nil {
		t.Fatal(err)
	}
	return language
}

func TestShortestLostString(t *testing.T) {
	for _, test := range []struct {
		before, after string
		want          []string
	}{
		{`^(user|viewer):.+|all$`, `^(user):.+|all$`, []string{"viewer:a"}},
		{`^[a-z0-9]+$`, `^[a-z]+$`, []string{"0"}},
		{`^[a-z]*$`, `^[a-z]+$`, []string{""}},
		{`v[0-9]`, `^v[0-9]$`, []string{"av0"}},
		{`^TCP|UDP$`, `^(TCP|UDP)$`, []string{"aUDP"}},
		{`(?i)^k$`, `^[kK]$`, []string{"\u212a"}},
		{``, `^.*$`, []string{"\n"}},
		{`^a.?$`, `^a\b`, []string{"aa"}},
		{`^\d+s$`, `^[0-9][0-9]*s$`, nil},
		{`^[a-z]+$`, `[a-z]`, nil},
		{`^\p{Greek}+$`, `^[^a-z]+$`, nil},
	} {
		got, complete := difference(t, test.before, test.after).Strings(0, math.MaxInt, 1)
		if !slices.Equal(got, test.want) || got == nil && !complete {
			t.Errorf("%s to %s: got %q (complete: %t), want %q", test.before, test.after, got, complete, test.want)
		}
	}
}

func TestLongStringsAreCheap(t *testing.T) {
	language, _ := New(Constraint{Pattern: `^(ab)+$`})
	if got, _ := language.Strings(100_001, math.MaxInt, 1); len(got) != 1 || got[0] != strings.Repeat("ab", 50_001) {
		t.Error("did not find the first string past 100,001 runes")
	}
	if got, complete := language.Strings(100_001, 100_001, 1); got != nil || !complete {
		t.Error("did not rule out an odd length")
	}
}

func TestRunningOutOfStatesProvesNothing(t *testing.T) {
	got, complete := difference(t, `a[ab]{20}$`, `a(a|b){10}[ab]{10}$`).Strings(0, math.MaxInt, 1)
	if got != nil || complete {
		t.Errorf("got %q (complete: %t), want no answer", got, complete)
	}
}

func randomPattern(random *rand.Rand, depth int) string {
	if depth == 0 {
		atoms := []string{"a", "b", "-", ".", "[ab]", "[^a]", "^", "$", `\b`, "(?i:A)", "(?m:$)", `\n`}
		return atoms[random.IntN(len(atoms))]
	}
	left, right := randomPattern(random, depth-1), randomPattern(random, random.IntN(depth))
	forms := []string{left + right, left + right, "(" + left + "|" + right + ")", "(" + left + ")*", "(" + left + "){1,2}", "^" + left + "$"}
	return forms[random.IntN(len(forms))]
}

func TestAgreesWithBruteForce(t *testing.T) {
	const letters, longest = "abA-\n", 4
	short := []string{""}
	for i := 0; len(short[i]) < longest; i++ {
		for _, letter := range letters {
			short = append(short, short[i]+string(letter))
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		before, after := randomPattern(random, 3), randomPattern(random, 3)
		took, takes := regexp.MustCompile(before), regexp.MustCompile(after)
		lost := func(text string) bool { return took.MatchString(text) && !takes.MatchString(text) }
		want := slices.DeleteFunc(slices.Clone(short), func(text string) bool { return !lost(text) })

		language, err := New(Constraint{Pattern: before}, Constraint{Pattern: after, Negated: true}, Constraint{Pattern: "^[" + "-abA\n" + "]*$"})
		if err != nil {
			t.Fatal(err)
		}
		got, complete := language.Strings(0, longest, len(short)+1)
		slices.Sort(got)
		slices.Sort(want)
		if !complete || !slices.Equal(got, want) {
			t.Fatalf("%q to %q: got %q (complete: %t), want %q", before, after, got, complete, want)
		}
		for _, text := range difference(t, before, after).Varied(0, math.MaxInt) {
			if !lost(text) {
				t.Fatalf("%q to %q: %q is not lost", before, after, text)
			}
		}
	}
}
