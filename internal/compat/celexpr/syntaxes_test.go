package celexpr

import (
	"maps"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"k8s.io/apiserver/pkg/cel/library"

	"github.com/crdgate/crdgate/internal/compat/pattern"
	"github.com/crdgate/crdgate/internal/compat/solver"
)

// nearMembers returns strings from a random walk along the edge of a set, which starts at some members.
func nearMembers(t *testing.T, start []string, inner string, accepts func(string) bool) (texts []string) {
	t.Helper()
	language, err := pattern.New(pattern.Constraint{Pattern: inner})
	if err != nil {
		t.Fatal(err)
	}
	members, alphabet := slices.Concat(start, language.Varied(0, 400)), []rune("00112569aAefFhmsinuµEGKTZz-+_.:/@#%?* ")
	texts = slices.Clone(members)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		// Recent members have had more steps, and so are stranger.
		text := []rune(members[max(random.IntN(len(members)), random.IntN(len(members)))])
		at := random.IntN(len(text) + 1)
		end := min(at+random.IntN(3), len(text))
		inserted := []string{"", string(text[at:end]) + string(text[at:end]), string(alphabet[random.IntN(len(alphabet))])}[min(random.IntN(5), 2)]
		mutant := string(text[:at]) + inserted + string(text[end:])
		// Kubernetes takes minutes to parse a quantity with a long exponent.
		if mustCompile(`[eE][-+]?[0-9]{5}`).MatchString(mutant) {
			continue
		}
		if texts = append(texts, mutant); accepts(mutant) {
			members = append(members, mutant)
		}
	}
	return texts
}

// A wrong pattern would let a break pass as safe, so Kubernetes' parsers check each one.
func TestEachSyntaxLiesBetweenItsPatterns(t *testing.T) {
	syntaxes := []*solver.Syntax{uriSyntax, looseSemverSyntax, numericFormats["date-time"].syntax}
	for _, parser := range stringParsers {
		syntaxes = append(syntaxes, parser.syntax)
	}
	for _, syntax := range syntaxes {
		for _, example := range syntax.Examples {
			if !syntax.Accepts(example) {
				t.Errorf("%s: the example %q is refused", syntax.Name, example)
			}
		}
		for _, text := range nearMembers(t, syntax.Examples, syntax.Inner, syntax.Accepts) {
			accepted, outer, inner := syntax.Accepts(text), mustCompile(syntax.Outer).MatchString(text), mustCompile(syntax.Inner).MatchString(text)
			if accepted && !outer || inner && !accepted {
				t.Errorf("%s: %q is accepted %v, in the outer pattern %v and in the inner %v", syntax.Name, text, accepted, outer, inner)
				break
			}
		}
	}
}

func TestEachSyntaxTestAgreesWithItsParser(t *testing.T) {
	for function, syntax := range syntaxTests {
		test := parsedBy(function+"(text)", solver.Syntax{})
		for _, text := range nearMembers(t, syntax.Examples, syntax.Inner, syntax.Accepts) {
			if test.Accepts(text) != syntax.Accepts(text) {
				t.Fatalf("%s differs from its parser on %q", function, text)
			}
		}
	}
}

func TestRegularFormatsAreThoseOfTheLibrary(t *testing.T) {
	for name, format := range regularFormats {
		accepts := func(text string) bool { return len(library.ConstantFormats[name].ValidateFunc(text)) == 0 }
		long := func(n int) string { return string(slices.Repeat([]byte{'a'}, n)) }
		for _, text := range nearMembers(t, []string{"a", "a.b/c", long(63), long(253), long(253) + "/" + long(63)}, format.pattern, accepts) {
			got := mustCompile(format.pattern).MatchString(text) && len(text) <= format.maxLength &&
				(format.excluded == "" || !mustCompile(format.excluded).MatchString(text))
			if got != accepts(text) {
				t.Errorf("%s: the library says %v of %q", name, !got, text)
				break
			}
		}
	}
}

func TestSpellingsAndPatternsAgreeWithTheMeasure(t *testing.T) {
	limits := []*big.Rat{whole(0), whole(1), whole(-1), big.NewRat(3, 2), whole(60), whole(-1000), whole(1e6), whole(60e9), whole(-90e9), whole(1 << 30)}
	for _, name := range slices.Sorted(maps.Keys(stringParsers)) {
		parser := stringParsers[name]
		if parser.unit == nil {
			continue
		}
		scale, amounts := parser.unit.scale, map[string]*big.Rat{}
		for _, text := range nearMembers(t, parser.syntax.Examples, parser.syntax.Inner, parser.syntax.Accepts)[:1500] {
			if value, ok := scale.Measure(text).Value(); ok {
				amounts[text] = solver.Rational(value)
			}
		}
		for _, limit := range []*big.Rat{whole(0), whole(1), whole(1024), whole(60e6)} {
			for _, text := range scale.Spell(limit) {
				if value, ok := scale.Measure(text).Value(); !ok || solver.Rational(value).Cmp(limit) != 0 {
					t.Errorf("%s: %v is spelt %q, which is %v", name, limit, text, value)
				}
				amounts[text], amounts["-"+text] = limit, new(big.Rat).Neg(limit)
			}
		}
		if scale.Beyond != nil {
			for _, limit := range limits {
				expectOnlyBeyond(t, scale, limit, amounts)
			}
		}
	}
}

func expectOnlyBeyond(t *testing.T, scale solver.Scale, limit *big.Rat, amounts map[string]*big.Rat) {
	t.Helper()
	for _, direction := range []int{-1, +1} {
		for _, inclusive := range []bool{false, true} {
			beyond := regexp.MustCompile(scale.Beyond(limit, inclusive, direction))
			for text, amount := range amounts {
				if side := amount.Cmp(limit); side != direction && (side != 0 || !inclusive) && beyond.MatchString(text) {
					t.Fatalf("%s: %q is not beyond %v in direction %d", scale.Name, text, limit, direction)
				}
			}
		}
	}
}
