// Package celexpr translates CEL validation rules into formulas.
//
// An expression is true, false or an error, so it becomes two formulas: when
// it is true and when it is false. What has no translation becomes a derived
// slot that the real CEL interpreter computes.
package celexpr

import (
	"errors"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

const (
	self    = "self"
	oldSelf = "oldSelf"
)

// Rule is a parsed rule. It is safe for concurrent use.
type Rule struct {
	// Canonical is the same for rules that differ only in spacing, quoting, comments and brackets.
	Canonical   string
	UsesOldSelf bool

	expr  ast.Expr
	info  *ast.SourceInfo
	hints *solver.Hints
	uses  func() []use
}

// Macros stay calls, which are easier to recognise than the loops that they expand to.
var newParser = sync.OnceValues(func() (*parser.Parser, error) {
	return parser.NewParser(parser.EnableOptionalSyntax(true))
})

var parsed memo[*Rule]

// Parse reads a rule's expression.
func Parse(source string) (*Rule, error) {
	return parsed.get(source, func() (*Rule, error) {
		celParser, err := newParser()
		if err != nil {
			return nil, err
		}
		tree, problems := celParser.Parse(common.NewTextSource(source))
		if len(problems.GetErrors()) > 0 {
			return nil, errors.New(problems.ToDisplayString())
		}
		rule := &Rule{expr: tree.Expr(), info: tree.SourceInfo(), hints: hintsOf(tree.Expr())}
		rule.uses = sync.OnceValue(func() []use { return usesOf(rule.expr) })
		rule.UsesOldSelf = mentions(rule.expr, oldSelf)
		rule.Canonical, err = rule.source(rule.expr)
		return rule, err
	})
}

func (r *Rule) source(e ast.Expr) (string, error) {
	return parser.Unparse(e, r.info, parser.WrapOnOperators())
}

// Holds returns when the rule accepts a value that is present. node is
// the schema that the rule is part of, which gives it types and defaults.
func (r *Rule) Holds(slot *solver.Slot, node *schema.Node, optionalOldSelf bool) solver.Formula {
	in, skipped := r.scopeAt(slot, node, optionalOldSelf)
	return solver.Or(skipped, in.truthOf(r.expr).yes)
}

// scopeAt binds the rule's variables to a value that is present, and returns when the server skips the rule.
func (r *Rule) scopeAt(slot *solver.Slot, node *schema.Node, optionalOldSelf bool) (in scope, skipped solver.Formula) {
	skipped = slot.Is(schema.Null)
	in = scope{rule: r, search: slot.Search()}.with(self, always(slotRef{slot, node}))
	if r.UsesOldSelf {
		prior := slot.Prior()
		if prior == nil {
			prior = in.search.Root(schema.Nothing)
		}
		if optionalOldSelf {
			in = in.with(oldSelf, always(optional{slotRef: slotRef{prior, node}, filled: prior.Is(schema.NonNull)}))
		} else {
			in = in.with(oldSelf, always(slotRef{prior, node}))
			skipped = solver.Or(skipped, prior.Is(schema.Absent|schema.Null))
		}
	}
	return in, skipped
}

// HoldsUnchanged is Holds for an update that leaves the value as it is, under a rule without optionalOldSelf.
func (r *Rule) HoldsUnchanged(slot *solver.Slot, node *schema.Node) solver.Formula {
	value := always(slotRef{slot, node})
	in := scope{rule: r, search: slot.Search()}.with(self, value).with(oldSelf, value)
	return solver.Or(slot.Is(schema.Null), in.truthOf(r.expr).yes)
}

// memo remembers results by source text, since generated CRDs repeat their rules many times.
type memo[T any] struct{ results sync.Map }

func (m *memo[T]) get(source string, compute func() (T, error)) (T, error) {
	result, _ := m.results.LoadOrStore(source, sync.OnceValues(compute))
	return result.(func() (T, error))()
}
