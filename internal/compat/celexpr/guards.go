package celexpr

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// RunsLoops prefers the values on which no guard spares the rule its most deeply nested loops. It rules none out.
func (r *Rule) RunsLoops(slot *solver.Slot, node *schema.Node, optionalOldSelf bool) solver.Formula {
	in, _ := r.scopeAt(slot, node, optionalOldSelf)
	return in.runsLoops(r.expr)
}

func (s scope) runsLoops(e ast.Expr) solver.Formula {
	if loopDepth(e) == 0 {
		return solver.True
	}
	name, args := callOf(e)
	var parts []solver.Formula
	switch {
	case name == operators.LogicalAnd && loopDepth(args[1]) >= loopDepth(args[0]),
		name == operators.Conditional && loopDepth(args[1]) > loopDepth(args[2]):
		parts = append(parts, solver.Prefer(s.truthOf(args[0]).yes, solver.True))
	case name == operators.LogicalOr && loopDepth(args[1]) >= loopDepth(args[0]),
		name == operators.Conditional && loopDepth(args[1]) < loopDepth(args[2]):
		parts = append(parts, solver.Prefer(s.truthOf(args[0]).no, solver.True))
	case bindingMacros[name] > 0:
		at, _, isSlot := single[slotRef](s.valueOf(args[0]))
		if !isSlot || len(args) != 3 || args[1].Kind() != ast.IdentKind || !at.isList() && !at.isMap() {
			return solver.True
		}
		return solver.Every(at.slot, func(element *solver.Slot) solver.Formula {
			return s.with(args[1].AsIdent(), always(at.iterated(element))).runsLoops(args[2])
		})
	}
	for _, arg := range args {
		parts = append(parts, s.runsLoops(arg))
	}
	return solver.And(parts...)
}

// loopDepth returns how deeply macros, and searches with in, are nested in an expression.
func loopDepth(e ast.Expr) (depth int) {
	name, args := callOf(e)
	for _, arg := range args {
		depth = max(depth, loopDepth(arg))
	}
	if bindingMacros[name] > 0 || name == operators.In {
		depth++
	}
	return depth
}
