package solver

import (
	"iter"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdgate/crdgate/internal/schema"
)

// Hints are input values that are worth trying on a derivation.
type Hints struct {
	// Constants are tried with their neighbours, and Examples as they are.
	Constants, Examples []any
}

// hints returns those of a derived slot, with the constants that formulas compare it with.
func (s *Slot) hints() (all Hints) {
	if s.derivation == nil {
		return all
	}
	for _, own := range s.derivation.Hints {
		all.add(*own)
	}
	for _, input := range s.derivation.Inputs {
		all.add(input.hints())
	}
	for _, f := range s.facts {
		switch test := f.test.(type) {
		case oneOf:
			all.Constants = append(all.Constants, test...)
		case atMost:
			all.Constants = append(all.Constants, jsonNumber(test.limit))
		}
	}
	return all
}

func (h *Hints) add(other Hints) {
	h.Constants, h.Examples = append(h.Constants, other.Constants...), append(h.Examples, other.Examples...)
}

// guesses returns the values that a slot can have among those that the hints suggest, the likeliest first.
func (s *Search) guesses(slot *Slot, hints Hints) []any {
	values := slices.Concat(hints.Constants, hints.Examples)
	texts := s.valuesOf(slot, schema.String, slot.facts)
	for _, value := range values {
		if text, ok := value.(string); ok {
			// One way is enough, since each guess costs a run of the interpreter.
			for longer := range texts.stretched(text) {
				values = append(values, longer)
				break
			}
		}
	}
	for _, constant := range hints.Constants {
		values = append(values, neighbours(constant)...)
	}
	return s.admissible(slot, values)
}

// formatExamples returns the members among the examples of the set's formats, or failing that one that is stretched.
func (v valueSet) formatExamples() []any {
	var examples []string
	for _, l := range v.literals {
		if format, ok := l.test.(hasFormat); ok && !l.inverted {
			examples = append(examples, format.Examples...)
		}
	}
	if members := v.keep(asValues(examples)); len(members) > 0 {
		return members
	}
	for _, example := range examples {
		for longer := range v.stretched(example) {
			if v.contains(longer) {
				return []any{longer}
			}
		}
	}
	return nil
}

// maxStretch is the longest string that is worth guessing.
const maxStretch = 300_000

// stretched yields ways to make a text long enough for the set by repeating a part of it, from its end first.
// That keeps a URL, a host name or base64 well-formed where an automaton knows nothing of the form.
func (v valueSet) stretched(text string) iter.Seq[string] {
	least, _ := v.sizes()
	runes := []rune(text)
	return func(yield func(string) bool) {
		if len(runes) >= least || least > maxStretch {
			return
		}
		for _, width := range []int{1, 2, 4} {
			times := (least - len(runes) + width - 1) / width
			for end := len(runes); end >= width; end-- {
				if !yield(string(runes[:end]) + strings.Repeat(string(runes[end-width:end]), times) + string(runes[end:])) {
					return
				}
			}
		}
	}
}

var lastNumber = regexp.MustCompile(`^(.*?)(\d{1,9})(\D*)$`)

// neighbours returns a value with those next to it, where comparisons with it change their answer.
func neighbours(value any) (near []any) {
	if text, ok := value.(string); ok {
		near = []any{text, text + "a", "a" + text + "a", strings.ToUpper(text)}
		// Such as 30s, 1Gi or 1.2.0.
		if parts := lastNumber.FindStringSubmatch(text); parts != nil {
			number, _ := strconv.Atoi(parts[2])
			near = append(near, parts[1]+strconv.Itoa(number+1)+parts[3], parts[1]+strconv.Itoa(number-1)+parts[3])
		}
		return near
	}
	if !schema.KindOf(value).Has(schema.Number) {
		return []any{value}
	}
	for _, halves := range []int64{0, 2, -2, 1, -1} {
		near = append(near, jsonNumber(new(big.Rat).Add(Rational(value), big.NewRat(halves, 2))))
	}
	return near
}
