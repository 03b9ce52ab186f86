package celexpr

import (
	"maps"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// term is what an expression can evaluate to: one of the types below, a count or a projection.
type term interface{ isTerm() }

type (
	constant struct{ value any }
	// place is the value in a slot, with the schema that the rule reads it by.
	place struct {
		slot   *solver.Slot
		reader *schema.Node
	}
	// computed is the result of an expression that has no translation.
	computed struct{ slot *solver.Slot }
	// optional is CEL's optional, which has the value of a place under some condition.
	optional struct {
		place
		filled solver.Formula
	}
	// list is a list written out in the rule.
	list []options
)

func (constant) isTerm() {}
func (place) isTerm()    {}
func (computed) isTerm() {}
func (list) isTerm()     {}

// option is a term, and when the expression evaluates to it.
type option struct {
	when solver.Formula
	term term
}

// options exclude each other. Where none applies, evaluation fails.
type options []option

func always(t term) options { return options{{solver.True, t}} }

// defined returns when evaluation does not fail.
func (o options) defined() solver.Formula {
	conditions := make([]solver.Formula, len(o))
	for i, one := range o {
		conditions[i] = one.when
	}
	return solver.Or(conditions...)
}

func (o options) given(condition solver.Formula) options {
	narrowed := make(options, len(o))
	for i, one := range o {
		narrowed[i] = option{solver.And(condition, one.when), one.term}
	}
	return narrowed
}

// then continues with each term. It fails if next cannot translate one of them.
func (o options) then(next func(term) (options, bool)) (result options, ok bool) {
	for _, one := range o {
		following, ok := next(one.term)
		if !ok {
			return nil, false
		}
		result = append(result, following.given(one.when)...)
	}
	return result, true
}

// only returns the term of an expression that always evaluates to one of type T.
func only[T term](o options) (found T, ok bool) {
	if len(o) != 1 || !solver.IsTrue(o[0].when) {
		return found, false
	}
	found, ok = o[0].term.(T)
	return found, ok
}

// scope translates the expressions of a rule where some variables are bound.
type scope struct {
	rule      *Rule
	search    *solver.Search
	variables map[string]options
}

func (s scope) with(name string, value options) scope {
	variables := map[string]options{}
	maps.Copy(variables, s.variables)
	variables[name] = value
	s.variables = variables
	return s
}

// valueOf translates an expression of any type.
func (s scope) valueOf(e ast.Expr) options {
	if value, ok := s.knownValue(e); ok {
		return value
	}
	if known, ok := s.knownTruth(e); ok {
		return options{{known.yes, constant{true}}, {known.no, constant{false}}}
	}
	return s.compute(e)
}

func (s scope) knownValue(e ast.Expr) (options, bool) {
	if value, ok := s.pathOf(e); ok {
		return value, true
	}
	switch e.Kind() {
	case ast.LiteralKind:
		value, ok := scalarOf(e.AsLiteral())
		return always(constant{value}), ok
	case ast.ListKind:
		var items list
		allDefined := solver.True
		for _, item := range e.AsList().Elements() {
			value := s.valueOf(item)
			items, allDefined = append(items, value), solver.And(allDefined, value.defined())
		}
		return options{{allDefined, items}}, len(e.AsList().OptionalIndices()) == 0
	case ast.CallKind:
		return s.valueOfCall(e)
	}
	return nil, false
}

func (s scope) valueOfCall(e ast.Expr) (options, bool) {
	name, args := callOf(e)
	switch {
	case name == operators.Conditional:
		condition := s.truthOf(args[0])
		return append(s.valueOf(args[1]).given(condition.yes), s.valueOf(args[2]).given(condition.no)...), true
	case name == "size" && len(args) == 1:
		return s.sizeOf(args[0])
	case name == operators.Add:
		return s.sumOf(e)
	case name == "dyn" && len(args) == 1:
		return s.valueOf(args[0]), true
	case name == "orValue" && len(args) == 2:
		return s.valueOr(args[0], args[1])
	case isProjection(e):
		return s.project(args[0], args[1].AsIdent(), args[2])
	}
	return nil, false
}

// valueOr translates orValue on an optional, or on what optMap makes of one.
func (s scope) valueOr(receiver, fallback ast.Expr) (options, bool) {
	filled := func(value place) options { return always(value) }
	if name, args := callOf(receiver); name == "optMap" && len(args) == 3 && args[1].Kind() == ast.IdentKind {
		receiver = args[0]
		filled = func(value place) options { return s.with(args[1].AsIdent(), always(value)).valueOf(args[2]) }
	}
	return s.valueOf(receiver).then(func(t term) (options, bool) {
		maybe, ok := t.(optional)
		if !ok {
			return nil, false
		}
		return append(filled(maybe.place).given(maybe.filled), s.valueOf(fallback).given(solver.Not(maybe.filled))...), true
	})
}

// callOf returns a call's function and arguments, a receiver first. For any other expression the name is empty.
func callOf(e ast.Expr) (name string, args []ast.Expr) {
	if e.Kind() != ast.CallKind {
		return "", nil
	}
	call := e.AsCall()
	if call.IsMemberFunction() {
		args = []ast.Expr{call.Target()}
	}
	return call.FunctionName(), append(args, call.Args()...)
}
