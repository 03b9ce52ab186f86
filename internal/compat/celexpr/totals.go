package celexpr

import (
	"math"
	"math/big"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// totalOf translates the sum of a list of integers, or of one integer field of its items.
func (s scope) totalOf(e, receiver ast.Expr) (cases, bool) {
	var names []string
	source, orZero := receiver, false
	if isProjection(receiver) {
		_, args := callOf(receiver)
		for source = args[2]; source.Kind() == ast.SelectKind; source = source.AsSelect().Operand() {
			name, _ := apiservercel.Unescape(source.AsSelect().FieldName())
			names = slices.Insert(names, 0, name)
		}
		source = args[0]
	} else if macro, args := callOf(receiver); macro == operators.Map && len(args) == 3 && args[1].Kind() == ast.IdentKind {
		if name, ok := fieldOrZero(args[2], args[1].AsIdent()); ok {
			// No item can make this map fail.
			names, source, receiver, orZero = []string{name}, args[0], args[0], true
		}
	}
	list, _, ok := single[slotRef](s.valueOf(source))
	if !ok || !list.isList() {
		return nil, false
	}
	// The bounds come from the schema that the values satisfy, and the type from both.
	own, declared := list.slot.Node.Items, list.node.Items
	for _, name := range names {
		if own == nil || declared == nil {
			break
		}
		own, declared = own.Fields[name], declared.Fields[name]
	}
	derivation, ok := s.derivationOf(e)
	if !ok || own == nil || declared == nil || own.Kinds != schema.Integer || declared.Kinds != schema.Integer {
		return nil, false
	}
	derivation.Key = "total " + derivation.Key
	derivation.Total = &solver.Total{
		List: list.slot, Least: rounded(own.Keywords.Minimum, math.Floor), Most: rounded(own.Keywords.Maximum, math.Ceil),
		Summand: func(item *solver.Slot) *solver.Slot {
			for _, name := range names {
				item = item.Field(name)
			}
			return item
		},
	}
	if total := derivation.Total; orZero {
		if total.Least != nil && total.Least.Sign() > 0 {
			total.Least = whole(0)
		}
		if total.Most != nil && total.Most.Sign() < 0 {
			total.Most = whole(0)
		}
	}
	defined := s.valueOf(receiver).nonNull().defined()
	if cannotOverflow(derivation.Total) {
		return cases{{defined, number{s.search.DeriveInteger(derivation).Number(), integerUnits}}}, true
	}
	slot := s.search.Derive(derivation)
	return cases{{solver.And(defined, slot.Is(schema.Present)), computed{slot: slot}}}, true
}

func rounded(limit *float64, round func(float64) float64) *big.Rat {
	if limit == nil {
		return nil
	}
	return solver.Rational(round(*limit))
}

// cannotOverflow relies on a request having fewer than 2^31 items.
func cannotOverflow(total *solver.Total) bool {
	small := func(limit *big.Rat) bool { return limit != nil && limit.Num().BitLen() <= 32 }
	return small(total.Least) && small(total.Most)
}

// fieldOrZero recognises has(item.name) ? item.name : 0 and item.?name.orValue(0).
func fieldOrZero(e ast.Expr, item string) (name string, ok bool) {
	selected := func(e ast.Expr) string {
		if e.Kind() == ast.SelectKind && isIdent(e.AsSelect().Operand(), item) {
			return e.AsSelect().FieldName()
		}
		return ""
	}
	function, args := callOf(e)
	if len(args) < 2 || !isZero(args[len(args)-1]) {
		return "", false
	}
	switch test, operands := callOf(args[0]); {
	case function == "orValue" && test == operators.OptSelect && isIdent(operands[0], item):
		name, _ = stringLiteral(operands[1])
	case function == operators.Conditional && test == operators.Has && len(operands) == 1 && selected(operands[0]) == selected(args[1]):
		name = selected(args[1])
	}
	name, ok = apiservercel.Unescape(name)
	return name, ok && name != ""
}
