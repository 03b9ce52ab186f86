package celexpr

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types/ref"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// compute returns a derived slot for an expression that has no translation, or its value if it reads no slot.
func (s scope) compute(e ast.Expr) cases { return s.computeWithLemma(e, nil) }

func (s scope) computeWithLemma(e ast.Expr, lemma func(*solver.Slot) solver.Formula) cases {
	if value, ok := s.fold(e); ok {
		return always(value)
	}
	var slot *solver.Slot
	if derivation, ok := s.derivationOf(e); ok {
		derivation.Lemma = lemma
		slot = s.search.Derive(derivation)
	} else {
		slot = s.search.Unknown()
	}
	return cases{{solver.And(s.preconditions(e), slot.Is(schema.Present)), computed{slot: slot}}}
}

// derivationOf fails if the interpreter cannot be given the expression's variables.
func (s scope) derivationOf(e ast.Expr) (solver.Derivation, bool) {
	opaque := opaqueExpr{scope: s}
	key := opaque.describe(e, nil)
	source, err := s.rule.source(e)
	if err != nil || opaque.unbound || slices.ContainsFunc(opaque.variables, func(name string) bool { return !bindable(s.variables[name]) }) {
		return solver.Derivation{}, false
	}
	derivation := opaque.derivation
	derivation.Key = key
	derivation.Reads = func(name string) bool { return slices.Contains(opaque.fields, name) }
	derivation.Hints = []*solver.Hints{s.rule.hints, &commonValues}
	derivation.Compute = func(values *solver.Model) solver.Evaluation {
		bindings := map[string]any{}
		for _, name := range opaque.variables {
			bindings[name] = func() ref.Val { return bind(s.variables[name][0].term, values) }
		}
		return evaluate(source, bindings)
	}
	return derivation, true
}

// fold evaluates an expression whose variables are all constants.
func (s scope) fold(e ast.Expr) (term, bool) {
	bindings, closed := map[string]any{}, true
	ast.PreOrderVisit(e, ast.NewExprVisitor(func(part ast.Expr) {
		if part.Kind() != ast.IdentKind {
			return
		}
		if value, bound := s.variables[part.AsIdent()]; bound {
			known, ok := only[constant](value)
			bindings[part.AsIdent()], closed = bind(known, nil), closed && ok
		}
	}))
	if !closed {
		return nil, false
	}
	source, err := s.rule.source(e)
	if err != nil {
		return nil, false
	}
	result, _, err := run(source, bindings)
	if err != nil {
		return nil, false
	}
	if value, ok := scalarOf(result); ok {
		return constant{value}, true
	}
	amount, _ := amountOf(result)
	return number{solver.Number(amount), unitOf(result)}, amount != nil
}

// preconditions returns what has to hold for an expression not to fail: that
// the paths which it always reads exist, and that what it always parses is well-formed.
func (s scope) preconditions(e ast.Expr) solver.Formula {
	if value, ok := s.pathOf(e); ok {
		return value.defined()
	}
	var parts []solver.Formula
	for _, operand := range strictOperands(e) {
		parts = append(parts, s.preconditions(operand))
	}
	if parser, operand, ok := parserIn(e); ok {
		argument, _ := s.pathOf(operand)
		if at, _, ok := single[slotRef](argument); ok {
			if slot, ok := parser.input(at); ok {
				parts = append(parts, parser.succeeds(slot))
			}
		}
	}
	return solver.And(parts...)
}

// strictOperands returns the operands whose failure makes an expression fail.
func strictOperands(e ast.Expr) []ast.Expr {
	name, args := callOf(e)
	switch {
	case e.Kind() == ast.SelectKind:
		return []ast.Expr{e.AsSelect().Operand()}
	case e.Kind() == ast.ListKind:
		return e.AsList().Elements()
	case len(args) == 0, name == operators.LogicalAnd, name == operators.LogicalOr, name == operators.Has:
		return nil
	case name == operators.Conditional, name == "or", name == "orValue", name == operators.Index, name == operators.OptIndex, bindingMacros[name] > 0:
		return args[:1]
	case name == operators.In:
		// The interpreter answers `x in []` without looking at x.
		return args[1:]
	}
	return args
}
