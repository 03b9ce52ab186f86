package pattern

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/crdgate/crdgate/internal/schema"
)

// An outline that is too narrow would let a break pass as safe, so the server's validators check each one.
func TestOutlinesHoldEveryValidString(t *testing.T) {
	const alphabet = "0159aAfFgtTzZ-_.:/@#+= \n*ä"
	for _, format := range schema.StringFormats() {
		t.Run(format.Name, func(t *testing.T) {
			random, outline := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(format.Outline)
			valid := slices.Clone(format.Examples)
			if format.Exact {
				language, err := New(Constraint{Pattern: format.Outline})
				if err != nil {
					t.Fatal(err)
				}
				valid = language.Varied(0, 100)
			}
			for _, example := range valid {
				if !format.Accepts(example) {
					t.Errorf("the server refuses %q", example)
				}
			}
			// A random walk among the valid strings.
			for range 4000 {
				text := []rune(valid[random.IntN(len(valid))])
				at := random.IntN(len(text) + 1)
				end := min(at+random.IntN(3), len(text))
				inserted := []string{"", string([]rune(alphabet)[random.IntN(len([]rune(alphabet)))])}[min(random.IntN(4), 1)]
				mutant := string(text[:at]) + inserted + string(text[end:])
				accepted, matched := format.Accepts(mutant), outline.MatchString(mutant)
				if accepted && !matched || format.Exact && matched && !accepted {
					t.Fatalf("%q: the server says %v and the outline %v", mutant, accepted, matched)
				}
				if accepted {
					valid = append(valid, mutant)
				}
			}
		})
	}
}
