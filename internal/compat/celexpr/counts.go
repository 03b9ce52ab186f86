package celexpr

import (
	"math"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// maxWays limits how many alternatives a statement about a count may spell out.
const maxWays = 5000

// count is a natural number, given by the condition under which it is at least n.
type count struct {
	atLeast func(n int) solver.Formula
	// canCountTo reports whether atLeast(n) has a workable size.
	canCountTo func(n int64) bool
}

func (count) isTerm() {}

// countOf counts the conditions that hold.
func countOf(conditions []solver.Formula) count {
	return count{
		atLeast: func(n int) solver.Formula { return solver.AtLeast(n, conditions...) },
		canCountTo: func(n int64) bool {
			return n <= 0 || n > int64(len(conditions)) || new(big.Int).Binomial(int64(len(conditions)), n).Cmp(big.NewInt(maxWays)) <= 0
		},
	}
}

// sizeOf translates the size of a value, or of what a filter leaves of it.
func (s scope) sizeOf(e ast.Expr) (cases, bool) {
	if name, args := callOf(e); name == operators.Filter {
		return s.valueOf(args[0]).then(func(receiver term) (cases, bool) {
			over, ok := s.loopOver(receiver, args[1:])
			if !ok {
				return nil, false
			}
			return cases{{over.every(truth.defined), over.matching}}, true
		})
	}
	return s.valueOf(e).then(func(t term) (cases, bool) {
		switch t := t.(type) {
		case list:
			return always(constant{int64(len(t))}), true
		case constant:
			text, ok := t.value.(string)
			return always(constant{int64(utf8.RuneCountInString(text))}), ok
		case slotRef:
			const sized = schema.String | schema.Container
			return cases{{t.slot.Is(sized), count{
				atLeast:    func(n int) solver.Formula { return t.slot.SizeAtLeast(sized, n) },
				canCountTo: func(n int64) bool { return n < math.MaxInt32 },
			}}}, Type(t.node) == ""
		}
		return nil, false
	})
}

// sumOf translates sums such as (has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0), which count conditions.
func (s scope) sumOf(e ast.Expr) (cases, bool) {
	var conditions []solver.Formula
	allDefined := solver.True
	for _, summand := range summands(e) {
		value := s.valueOf(summand)
		counted := solver.False
		for _, one := range value {
			known, _ := one.term.(constant)
			if known.value == int64(1) {
				counted = solver.Or(counted, one.when)
			} else if known.value != int64(0) {
				return nil, false
			}
		}
		conditions, allDefined = append(conditions, counted), solver.And(allDefined, value.defined())
	}
	return cases{{allDefined, countOf(conditions)}}, true
}

func summands(e ast.Expr) []ast.Expr {
	if name, args := callOf(e); name == operators.Add {
		return slices.Concat(summands(args[0]), summands(args[1]))
	}
	return []ast.Expr{e}
}
