package solver

import (
	"cmp"
	"maps"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/crdgate/crdgate/internal/compat/pattern"
	"github.com/crdgate/crdgate/internal/schema"
)

// literal is a statement about one slot's value. It holds for every value of
// the kinds in granted, for those values of the kinds in tested that pass test
// (or with inverted, that fail it), and for no value of another kind.
type literal struct {
	slot            *Slot
	granted, tested schema.Kinds
	test            test
	inverted        bool
}

// test is a property of values of certain kinds.
type test interface {
	passes(value any) bool
}

func (l literal) negation() Formula {
	l.granted, l.inverted = ^(l.granted | l.tested), !l.inverted
	return l.simplified()
}

// simplified returns True or False if the slot's type alone decides the literal.
func (l literal) simplified() Formula {
	switch domain := l.slot.domain; {
	case domain.Only(l.granted):
		return True
	case !domain.Has(l.granted | l.tested):
		return False
	}
	return l
}

func (l literal) holdsFor(value any) bool {
	kind := kindOf(value)
	return l.granted.Has(kind) || l.tested.Has(kind) && l.test.passes(value) != l.inverted
}

// Is holds when the slot's value has one of the kinds.
func (s *Slot) Is(kinds schema.Kinds) Formula {
	return literal{slot: s, granted: kinds}.simplified()
}

func (s *Slot) passes(kinds schema.Kinds, t test) Formula {
	return literal{slot: s, tested: kinds, test: t}.simplified()
}

// If holds when f does or the slot's value has none of the kinds, as a schema's keywords do.
func (s *Slot) If(kinds schema.Kinds, f Formula) Formula {
	if own, ok := f.(literal); ok && own.slot == s {
		own.granted, own.tested = own.granted|^kinds, own.tested&kinds
		return own.simplified()
	}
	return Or(s.Is(^kinds), f)
}

// Among holds when the slot has one of the values.
func (s *Slot) Among(values ...any) Formula {
	var kinds schema.Kinds
	for _, value := range values {
		kinds |= schema.KindOf(value)
	}
	return s.passes(kinds, newOneOf(values))
}

// AtMost holds for a number up to limit, and with exclusive only below it.
func (s *Slot) AtMost(limit *big.Rat, exclusive bool) Formula {
	return s.passes(schema.Number, atMost{limit, exclusive})
}

// AtLeast holds for a number from limit on, and with exclusive only above it.
func (s *Slot) AtLeast(limit *big.Rat, exclusive bool) Formula {
	return literal{slot: s, tested: schema.Number, test: atMost{limit, !exclusive}, inverted: true}.simplified()
}

// MultipleOf holds for a number that a positive factor divides.
func (s *Slot) MultipleOf(factor *big.Rat) Formula {
	return s.passes(schema.Number, multipleOf{factor})
}

// SizeAtMost holds for a value of the kinds with up to limit runes, items or keys.
func (s *Slot) SizeAtMost(kinds schema.Kinds, limit int) Formula {
	return s.passes(kinds, sizeAtMost(limit))
}

// SizeAtLeast is the counterpart of SizeAtMost.
func (s *Slot) SizeAtLeast(kinds schema.Kinds, limit int) Formula {
	if limit <= 0 {
		return s.Is(kinds)
	}
	return literal{slot: s, tested: kinds, test: sizeAtMost(limit - 1), inverted: true}.simplified()
}

// Matches holds for a string in which the expression finds a match.
func (s *Slot) Matches(expression *regexp.Regexp) Formula { return s.ViewMatches(nil, expression) }

// ViewMatches is Matches for a view of the string.
func (s *Slot) ViewMatches(view pattern.View, expression *regexp.Regexp) Formula {
	return s.passes(schema.String, matches{expression, view})
}

// Syntax is a set of strings that a function decides, with regular languages on either side of it for proofs.
type Syntax struct {
	// Name is the same for equal sets.
	Name    string
	Accepts func(string) bool
	// Every member matches Outer. Every string that matches Inner is a member, unless Inner is empty.
	Outer, Inner string
	// Examples are members, the plainest first. NearMisses are no members, but similar syntaxes take them.
	Examples, NearMisses []string
}

// Conforms holds for a string of the syntax.
func (s *Slot) Conforms(syntax *Syntax) Formula {
	return s.passes(schema.String, conforms{syntax})
}

// HasFormat holds for a string of the format.
func (s *Slot) HasFormat(format schema.Format) Formula {
	syntax := &Syntax{Name: format.Name, Accepts: format.Accepts, Outer: format.Outline, Examples: format.Examples}
	if format.Exact {
		syntax.Inner = cmp.Or(format.Outline, "^")
	}
	return s.Conforms(syntax)
}

type (
	oneOf struct {
		values []any
		// index has the scalars of a long list of values.
		index map[any]bool
	}
	atMost struct {
		limit     *big.Rat
		exclusive bool
	}
	multipleOf struct{ factor *big.Rat }
	sizeAtMost int
	matches    struct {
		*regexp.Regexp
		view pattern.View
	}
	conforms struct{ *Syntax }
)

func newOneOf(values []any) oneOf {
	const shortList = 16
	test := oneOf{values: values}
	if len(values) > shortList {
		test.index = make(map[any]bool, len(values))
		for _, value := range values {
			if !kindOf(value).Has(schema.Container) {
				test.index[scalarKey(value)] = true
			}
		}
	}
	return test
}

// scalarKey is equal for scalars that are the same value.
func scalarKey(value any) any {
	type numberText string
	if kindOf(value).Has(schema.Number) {
		return numberText(Rational(value).RatString())
	}
	return value
}

func (t oneOf) passes(value any) bool {
	if t.index != nil && !kindOf(value).Has(schema.Container) {
		return t.index[scalarKey(value)]
	}
	return slices.ContainsFunc(t.values, func(member any) bool { return SameValue(member, value) })
}

func (t atMost) passes(value any) bool {
	order := Rational(value).Cmp(t.limit)
	return order < 0 || order == 0 && !t.exclusive
}

func (t multipleOf) passes(value any) bool { return divides(t.factor, Rational(value)) }
func (t matches) passes(value any) bool    { return t.MatchString(t.view.Of(value.(string))) }
func (t conforms) passes(value any) bool   { return t.Accepts(value.(string)) }
func (t sizeAtMost) passes(value any) bool { return sizeOf(value) <= int(t) }

func sizeOf(value any) int {
	if text, ok := value.(string); ok {
		return utf8.RuneCountInString(text)
	}
	return reflect.ValueOf(value).Len()
}

// SameValue reports whether two JSON values are equal, with 1 and 1.0 as one number.
func SameValue(a, b any) bool {
	switch a := a.(type) {
	case string:
		return a == b
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, SameValue)
	case map[string]any:
		other, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, other, SameValue)
	}
	if kindOf(a).Has(schema.Number) && kindOf(b).Has(schema.Number) {
		return Rational(a).Cmp(Rational(b)) == 0
	}
	return reflect.DeepEqual(a, b)
}
