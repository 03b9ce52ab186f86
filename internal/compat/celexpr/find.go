package celexpr

import (
	"regexp/syntax"
	"slices"
	"unicode"

	"github.com/google/cel-go/common/ast"

	"github.com/crdgate/crdgate/internal/compat/solver"
)

// found translates text.find(pattern). The interpreter says which match that is,
// but it is known to be one, or to be empty where there is none.
func (s scope) found(e ast.Expr) (cases, bool) {
	_, args := callOf(e)
	expression, isConstant := stringLiteral(args[1])
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if !isConstant || err != nil {
		return nil, false
	}
	receivers := s.valueOf(args[0])
	return receivers.then(func(t term) (cases, bool) {
		receiver, isText, ok := asText(t)
		if !ok {
			return nil, false
		}
		if separator, ok := prefixUpTo(parsed); ok {
			return cases{{isText, text{receiver.slot, receiver.view.Segments(separator, 0, 1)}}}, true
		}
		derivation, ok := s.derivationOf(e)
		if !ok || len(receivers) != 1 {
			return nil, false
		}
		derivation.Key, derivation.IsPart = "found "+derivation.Key, true
		derivation.Meaning = func(result *solver.Slot) solver.Formula {
			hasMatch := receiver.matches(expression)
			isMatch := text{slot: result}.matches(`^(?:` + withoutAssertions(parsed).String() + `)$`)
			return solver.Or(solver.And(hasMatch, isMatch), solver.And(solver.Not(hasMatch), result.Among("")))
		}
		return cases{{isText, computed{slot: s.search.DeriveString(derivation)}}}, true
	})
}

// withoutAssertions returns a pattern without its anchors and word boundaries, which depend on the text around a match.
func withoutAssertions(parsed *syntax.Regexp) *syntax.Regexp {
	switch parsed.Op {
	case syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return &syntax.Regexp{Op: syntax.OpEmptyMatch}
	}
	bare := *parsed
	bare.Sub = nil
	for _, sub := range parsed.Sub {
		bare.Sub = append(bare.Sub, withoutAssertions(sub))
	}
	return &bare
}

// prefixUpTo recognises a pattern such as ^[^/]+, which finds all that comes before a separator.
func prefixUpTo(parsed *syntax.Regexp) (separator rune, ok bool) {
	if parsed.Op != syntax.OpConcat || len(parsed.Sub) != 2 || parsed.Sub[0].Op != syntax.OpBeginText {
		return 0, false
	}
	loop := parsed.Sub[1]
	for loop.Op == syntax.OpCapture {
		loop = loop.Sub[0]
	}
	if loop.Op != syntax.OpPlus && loop.Op != syntax.OpStar || loop.Flags&syntax.NonGreedy != 0 {
		return 0, false
	}
	class := loop.Sub[0]
	if class.Op != syntax.OpCharClass || len(class.Rune) != 4 {
		return 0, false
	}
	separator = class.Rune[1] + 1
	return separator, slices.Equal(class.Rune, []rune{0, separator - 1, separator + 1, unicode.MaxRune})
}
