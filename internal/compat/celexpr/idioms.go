package celexpr

import (
	"fmt"
	"regexp"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

var build = ast.NewExprFactory()

var upperCase = regexp.MustCompile("[A-Z]")

// idiom translates calls of library functions that can be rewritten with core operators.
func (s scope) idiom(e ast.Expr) (truth, bool) {
	name, args := callOf(e)
	switch {
	case len(args) == 3 && isIdent(args[0], "sets"):
		return s.setTest(name, args[1], args[2])
	case len(args) != 2:
		return truth{}, false
	case name == operators.In && isProjection(args[1]):
		return s.quantify(operators.Exists, args[1], operators.Equals, args[0]).given(s.valueOf(args[0]).defined()), true
	case name == "isLessThan":
		return s.relate(s.valueOf(args[0]), s.valueOf(args[1]), s.less)
	case name == "isGreaterThan":
		return s.relate(s.valueOf(args[1]), s.valueOf(args[0]), s.less)
	case isComparison(name):
		return s.comparisonIdiom(e)
	}
	return truth{}, false
}

func (s scope) comparisonIdiom(e ast.Expr) (result truth, ok bool) {
	operator, sides := callOf(e)
	for _, order := range [][2]int{{0, 1}, {1, 0}} {
		function, args := callOf(sides[order[0]])
		other := sides[order[1]]
		switch {
		case operator != operators.Equals && operator != operators.NotEquals:
		case function == operators.Modulo && isZero(other):
			result, ok = s.divisibility(args[0], args[1])
		case function == "lowerAscii" && len(args) == 1:
			result, ok = s.lowerCaseTest(args[0], other)
		}
		if ok && operator == operators.NotEquals {
			return result.not(), true
		} else if ok {
			return result, true
		}
	}
	return truth{}, false
}

func (s scope) divisibility(dividend, divisor ast.Expr) (truth, bool) {
	known, _ := only[constant](s.valueOf(divisor))
	factor, _ := known.value.(int64)
	return s.valueOf(dividend).test(func(t term) (truth, bool) {
		at, ok := t.(slotRef)
		if !ok || factor <= 0 || at.node.Kinds.Has(schema.Fraction) {
			return truth{}, false
		}
		return decidedIf(at.slot.Is(schema.Integer), at.slot.MultipleOf(solver.Rational(factor))), true
	})
}

// lowerCaseTest translates a.lowerAscii() == b, where a and b are the same string.
func (s scope) lowerCaseTest(a, b ast.Expr) (truth, bool) {
	others := s.valueOf(b)
	return s.valueOf(a).test(func(t term) (truth, bool) {
		at, ok := t.(slotRef)
		if !ok || len(others) != 1 || Type(at.node) != "" {
			return truth{}, false
		}
		other, _ := others[0].term.(slotRef)
		return decidedIf(solver.And(others[0].when, at.slot.Is(schema.String)), solver.Not(at.slot.Matches(upperCase))), other == at
	})
}

func (s scope) setTest(function string, a, b ast.Expr) (result truth, ok bool) {
	switch function {
	case "contains":
		result = s.quantify(operators.All, b, operators.In, a)
	case "intersects":
		result = s.quantify(operators.Exists, a, operators.In, b)
	case "equivalent":
		result = s.quantify(operators.All, a, operators.In, b).and(s.quantify(operators.All, b, operators.In, a))
	default:
		return truth{}, false
	}
	return result.given(solver.And(s.valueOf(a).nonNull().defined(), s.valueOf(b).nonNull().defined())), true
}

// quantify translates elements.macro(element, element operator operand).
func (s scope) quantify(macro string, elements ast.Expr, operator string, operand ast.Expr) truth {
	element := s.freshVariable()
	return s.truthOf(build.NewMemberCall(0, macro, elements, element, build.NewCall(0, operator, element, operand)))
}

// freshVariable returns a name that no macro around it has bound.
func (s scope) freshVariable() ast.Expr {
	return build.NewIdent(0, fmt.Sprintf("__element%d__", len(s.variables)))
}

func isIdent(e ast.Expr, name string) bool {
	return e.Kind() == ast.IdentKind && e.AsIdent() == name
}

// mentions reports whether an expression has an identifier of that name.
func mentions(e ast.Expr, name string) (found bool) {
	ast.PreOrderVisit(e, ast.NewExprVisitor(func(part ast.Expr) { found = found || isIdent(part, name) }))
	return found
}

func isZero(e ast.Expr) bool {
	return e.Kind() == ast.LiteralKind && e.AsLiteral().Value() == int64(0)
}
