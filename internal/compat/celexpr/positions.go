package celexpr

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// indexOf translates that function of a list or a string. The interpreter gives the index, but it is known when that is -1 and when 0.
func (s scope) indexOf(e ast.Expr) (cases, bool) {
	_, args := callOf(e)
	at, there, isSlot := single[slotRef](s.valueOf(args[0]).nonNull())
	derivation, ok := s.derivationOf(e)
	if !isSlot || !ok {
		return nil, false
	}
	var anywhere, atStart truth
	if at.isList() {
		first := build.NewCall(0, operators.Index, args[0], build.NewLiteral(0, types.IntZero))
		anywhere, ok = s.membership(args[1], args[0])
		atStart = s.truthOf(build.NewCall(0, operators.Equals, first, args[1]))
	} else {
		anywhere, ok = s.textTest("contains", args)
		atStart, _ = s.textTest("startsWith", args)
	}
	if !ok {
		return nil, false
	}
	defined := solver.And(there, s.valueOf(args[1]).defined(), at.slot.Is(schema.Array|schema.String))
	derivation.Key = "index " + derivation.Key
	derivation.Meaning = func(result *solver.Slot) solver.Formula {
		return solver.Or(
			solver.And(anywhere.no, result.Among(int64(-1))),
			solver.And(atStart.yes, result.Among(int64(0))),
			solver.And(anywhere.yes, atStart.no, result.AtLeast(whole(1), false)))
	}
	return cases{{defined, number{s.search.DeriveInteger(derivation).Number(), integerUnits}}}, true
}

// extremeOf translates the least or the greatest of a list of integers, which fails if that is empty.
func (s scope) extremeOf(e, receiver ast.Expr, isLeast bool) (cases, bool) {
	at, there, isSlot := single[slotRef](s.valueOf(receiver))
	derivation, ok := s.derivationOf(e)
	holdsIntegers := func(list *schema.Node) bool { return list.Items != nil && list.Items.Kinds == schema.Integer }
	if !isSlot || !ok || !e.AsCall().IsMemberFunction() || !holdsIntegers(at.node) || !holdsIntegers(at.slot.Node) {
		return nil, false
	}
	variable := s.search.DefineInteger(derivation.Key, false, func(extreme *solver.Slot) solver.Formula {
		isBeyond := func(item *solver.Slot) solver.Formula {
			if isLeast {
				return solver.Less(item, extreme)
			}
			return solver.Less(extreme, item)
		}
		isSame := func(item *solver.Slot) solver.Formula { return solver.Equal(item, extreme) }
		return solver.And(solver.Some(at.slot, isSame), solver.Not(solver.Some(at.slot, isBeyond)))
	})
	return cases{{solver.And(there, at.slot.SizeAtLeast(schema.Array, 1)), number{variable.Number(), integerUnits}}}, true
}
