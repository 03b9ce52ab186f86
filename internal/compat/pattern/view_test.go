package pattern

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

func TestViewsOfAText(t *testing.T) {
	for want, view := range map[string]View{
		"Ab":     View{}.Segments('/', 0, 1),
		"c.D":    View{}.Segments('/', 1, 2),
		"c.D/é":  View{}.Segments('/', 1, ToEnd),
		"":       View{}.Segments('/', 3, 4),
		"b/c":    View{}.Slice(1, 4),
		"é":      View{}.Slice(7, ToEnd),
		"d":      View{}.Segments('/', 1, 2).Segments('.', 1, 2).Lower(),
		"AB/C.D": View{}.Upper().Segments('/', 0, 2),
	} {
		if got := view.Of("Ab/c.D/é"); got != want {
			t.Errorf("%v: got %q, want %q", view, got, want)
		}
	}
}

func TestTheAutomatonOfAViewAgreesWithMatchingIt(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, letter := range []string{"a", "b", "B", "/"} {
			texts = append(texts, texts[i]+letter)
		}
	}
	patterns := []string{`^$`, `^a`, `b$`, `^ab?$`, `B`, `\bb`, `^..$`, `/`, `^[A-Z]+$`}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var view View
		for range 1 + random.IntN(2) {
			from := random.IntN(3)
			to := []int{from + 1, from + 2, ToEnd}[random.IntN(3)]
			view = []View{view.Segments('/', from, to), view.Segments('b', from, to), view.Slice(from, to), view.Slice(from, from), view.Lower(), view.Upper()}[random.IntN(6)]
		}
		own := Constraint{Pattern: patterns[random.IntN(len(patterns))], View: view, Negated: random.IntN(2) == 0}
		language, err := New(own, Constraint{Pattern: `^[abB/]*$`})
		if err != nil {
			t.Fatal(err)
		}
		expression := regexp.MustCompile(own.Pattern)
		want := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return expression.MatchString(view.Of(text)) == own.Negated })
		got, complete := language.Strings(0, 4, len(texts)+1)
		if !complete || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("%+v: got %q, want %q", own, got, want)
		}
	}
}

func TestDecimalRanges(t *testing.T) {
	for _, limit := range []int{0, 1, 9, 10, 99, 100, 255, 909, 1000} {
		least := regexp.MustCompile(`^` + DecimalAtLeast(big.NewInt(int64(limit))) + `$`)
		most := regexp.MustCompile(`^` + DecimalAtMost(big.NewInt(int64(limit))) + `$`)
		for n := range 1200 {
			for _, text := range []string{strconv.Itoa(n), "00" + strconv.Itoa(n)} {
				if least.MatchString(text) != (n >= limit) || most.MatchString(text) != (n <= limit) {
					t.Fatalf("%s is on the wrong side of %d", text, limit)
				}
			}
		}
	}
}
