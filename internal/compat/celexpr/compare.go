package celexpr

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

var kindOfTypeName = map[string]schema.Kinds{"int": schema.Integer, "string": schema.String}

func isComparison(operator string) bool {
	return slices.Contains([]string{
		operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
	}, operator)
}

// comparison reduces the six comparisons to == and <, so that equivalent spellings give the same formula.
func (s scope) comparison(e ast.Expr) truth {
	operator, args := callOf(e)
	left, right := args[0], args[1]
	if operator == operators.Greater || operator == operators.LessEquals {
		left, right = right, left
	}
	basic, relate := operators.Less, s.less
	if operator == operators.Equals || operator == operators.NotEquals {
		basic, relate = operators.Equals, s.equal
	}

	result, ok := s.typeTest(left, right)
	if !ok {
		rights := s.operand(right)
		result, ok = s.operand(left).test(func(a term) (truth, bool) {
			return rights.test(func(b term) (truth, bool) { return relate(a, b) })
		})
	}
	if !ok {
		result = s.compute(build.NewCall(e.ID(), basic, left, right)).asTruth()
	}
	if operator == operators.NotEquals || operator == operators.LessEquals || operator == operators.GreaterEquals {
		return result.not()
	}
	return result
}

// operand is valueOf, with durations and times as the numbers that they compare like.
func (s scope) operand(e ast.Expr) cases {
	value := s.valueOf(e)
	for _, one := range value {
		if at, ok := one.term.(slotRef); ok && Type(at.node) != "" {
			return s.compute(e).given(value.defined())
		}
	}
	return value
}

// typeTest translates type(x) == int and type(x) == string, which tell the forms of an int-or-string apart.
func (s scope) typeTest(left, right ast.Expr) (truth, bool) {
	function, args := callOf(left)
	if function != "type" || len(args) != 1 || right.Kind() != ast.IdentKind {
		return truth{}, false
	}
	kind, named := kindOfTypeName[right.AsIdent()]
	return s.valueOf(args[0]).test(func(t term) (truth, bool) {
		at, ok := t.(slotRef)
		if !ok || !named || !at.node.Keywords.XIntOrString {
			return truth{}, false
		}
		return decided(at.slot.Is(kind)), true
	})
}

// slotOf returns the slot that holds a term's value.
func slotOf(t term) (*solver.Slot, bool) {
	switch t := t.(type) {
	case slotRef:
		return t.slot, Type(t.node) == ""
	case computed:
		return t.slot, true
	}
	return nil, false
}

func (s scope) equal(a, b term) (truth, bool) {
	if _, ok := a.(constant); ok {
		a, b = b, a
	}
	if known, ok := b.(constant); ok {
		return s.equalsConstant(a, known.value)
	}
	if items, ok := b.(list); ok && len(items) == 0 {
		at, ok := a.(slotRef)
		if !ok {
			return truth{}, false
		}
		return decided(at.slot.SizeAtMost(schema.Array, 0)), true
	}
	// Only the interpreter knows how computed values of unknown type compare.
	left, leftOK := a.(slotRef)
	right, rightOK := b.(slotRef)
	if !leftOK || !rightOK || Type(left.node)+Type(right.node) != "" {
		return truth{}, false
	}
	return decided(s.sameValue(left, right)), true
}

func (s scope) equalsConstant(t term, value any) (truth, bool) {
	switch t := t.(type) {
	case constant:
		return decided(solver.Truth(solver.SameValue(t.value, value))), true
	case count:
		wanted, ok := value.(int64)
		if !ok || !t.canCountTo(wanted+1) {
			return truth{}, false
		}
		return decided(solver.And(t.atLeast(int(wanted)), solver.Not(t.atLeast(int(wanted)+1)))), true
	}
	slot, ok := slotOf(t)
	if !ok {
		return truth{}, false
	}
	return decided(slot.Among(value)), true
}

func (s scope) less(a, b term) (truth, bool) {
	if limit, ok := b.(constant); ok {
		if result, ok := below(a, limit.value, true); ok {
			return result, true
		}
	}
	if limit, ok := a.(constant); ok {
		if result, ok := below(b, limit.value, false); ok {
			return result.not(), true
		}
	}
	left, leftOK := s.orderedSlot(a)
	right, rightOK := s.orderedSlot(b)
	if !leftOK || !rightOK {
		return truth{}, false
	}
	both := func(kinds schema.Kinds) solver.Formula { return solver.And(left.Is(kinds), right.Is(kinds)) }
	return decidedIf(solver.Or(both(schema.Number), both(schema.String), both(schema.Bool)), solver.Less(left, right)), true
}

func (s scope) orderedSlot(t term) (*solver.Slot, bool) {
	if known, ok := t.(constant); ok {
		return s.search.Constant(known.value), true
	}
	return slotOf(t)
}

// below translates t < limit, or t <= limit, for a number limit.
func below(t term, limit any, exclusive bool) (truth, bool) {
	if !schema.KindOf(limit).Has(schema.Number) {
		return truth{}, false
	}
	if counted, ok := t.(count); ok {
		first, isInteger := limit.(int64)
		if !exclusive {
			first++
		}
		if !isInteger || !counted.canCountTo(first) {
			return truth{}, false
		}
		return decided(solver.Not(counted.atLeast(int(first)))), true
	}
	slot, ok := slotOf(t)
	if !ok {
		return truth{}, false
	}
	return truth{slot.AtMost(solver.Rational(limit), exclusive), slot.AtLeast(solver.Rational(limit), !exclusive)}, true
}

// membership translates `wanted in collection`.
func (s scope) membership(wanted, collection ast.Expr) (truth, bool) {
	collections := s.valueOf(collection)
	return s.valueOf(wanted).test(func(needle term) (truth, bool) {
		return collections.test(func(haystack term) (truth, bool) {
			switch haystack := haystack.(type) {
			case list:
				return s.inList(needle, haystack)
			case slotRef:
				return s.inSlot(needle, haystack)
			}
			return truth{}, false
		})
	})
}

func (s scope) inList(needle term, items list) (truth, bool) {
	var constants []any
	result := decided(solver.False)
	for _, item := range items {
		same, ok := item.test(func(t term) (truth, bool) { return s.equal(needle, t) })
		if !ok {
			return truth{}, false
		}
		result = result.or(same)
		if known, ok := only[constant](item); ok {
			constants = append(constants, known.value)
		}
	}
	if slot, ok := slotOf(needle); ok && len(constants) == len(items) {
		return decided(slot.Among(constants...)), true
	}
	return result, true
}

func (s scope) inSlot(needle term, collection slotRef) (truth, bool) {
	known, isConstant := needle.(constant)
	if isConstant && collection.isMap() {
		_, there, ok := collection.lookUp(known)
		if !ok {
			return truth{}, false
		}
		return decided(there), true
	}
	at, isSlot := needle.(slotRef)
	translatable := (isConstant || isSlot && Type(at.node) == "") &&
		(collection.isMap() || collection.isList() && Type(collection.node.Items) == "")
	return decided(solver.Some(collection.slot, func(element *solver.Slot) solver.Formula {
		same, _ := s.equal(needle, collection.iterated(element))
		return same.yes
	})), translatable
}
