package celexpr

import (
	"github.com/google/cel-go/common/ast"

	"github.com/crdgate/crdgate/internal/compat/solver"
)

type (
	// maybe is any of CEL's optionals. Its value matters only where filled holds.
	maybe struct {
		filled solver.Formula
		value  cases
	}
	// messages is the list of faults that a format finds, of which nothing more is known.
	messages struct{}
)

func (maybe) isTerm()    {}
func (messages) isTerm() {}

var none = maybe{filled: solver.False}

func asMaybe(t term) (maybe, bool) {
	if at, ok := t.(optional); ok {
		return maybe{at.filled, always(at.slotRef)}, true
	}
	own, ok := t.(maybe)
	return own, ok
}

// optionalFunction translates the functions that make, change and unwrap an optional.
func (s scope) optionalFunction(name string, args []ast.Expr) (cases, bool) {
	if isIdent(args[0], "optional") {
		if name == "of" && len(args) == 2 {
			value := s.valueOf(args[1])
			return cases{{value.defined(), maybe{solver.True, value}}}, true
		}
		return always(none), name == "none"
	}
	return s.valueOf(args[0]).then(func(t term) (cases, bool) {
		m, ok := asMaybe(t)
		if !ok {
			return nil, false
		}
		empty := solver.Not(m.filled)
		switch {
		case name == "value":
			return m.value.given(m.filled), true
		case name == "orValue" && len(args) == 2:
			return append(m.value.given(m.filled), s.valueOf(args[1]).given(empty)...), true
		case name == "or" && len(args) == 2:
			return append(cases{{m.filled, t}}, s.valueOf(args[1]).given(empty)...), true
		case len(args) != 3 || args[1].Kind() != ast.IdentKind:
			return nil, false
		}
		mapped := s.with(args[1].AsIdent(), m.value).valueOf(args[2])
		if name == "optFlatMap" {
			return append(mapped.given(m.filled), guarded{empty, none}), true
		}
		return cases{{solver.Or(empty, mapped.defined()), maybe{m.filled, mapped}}}, name == "optMap"
	})
}

func (s scope) equalOptionals(a, b maybe) (truth, bool) {
	values, ok := s.relate(a.value, b.value, s.equal)
	if !ok {
		return truth{}, false
	}
	both := solver.And(a.filled, b.filled)
	return truth{
		solver.Or(solver.And(solver.Not(a.filled), solver.Not(b.filled)), solver.And(both, values.yes)),
		solver.Or(solver.And(a.filled, solver.Not(b.filled)), solver.And(solver.Not(a.filled), b.filled), solver.And(both, values.no)),
	}, true
}
