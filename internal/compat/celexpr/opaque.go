package celexpr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// opaqueExpr collects the inputs of an expression that has no translation.
type opaqueExpr struct {
	scope scope
	// derivation gathers the slots that the expression mentions.
	derivation solver.Derivation
	fields     []string
	variables  []string
	// unbound says that a variable has no single value that the interpreter could be given.
	unbound bool
	// readsUnorderedList says that == may not be symmetric, since only its left side decides whether order counts.
	readsUnorderedList bool
}

// bindingMacros are those whose arguments after the receiver start with new variables.
var bindingMacros = map[string]int{
	operators.All: 2, operators.Exists: 2, operators.ExistsOne: 2, "existsOne": 2, operators.Map: 1, operators.Filter: 1,
	"transformList": 2, "transformMap": 2, "transformMapEntry": 2, "optMap": 1, "optFlatMap": 1, "sortBy": 1, "bind": 1,
}

// describe returns a text that names slots instead of paths, so that it is the
// same wherever a rule stands. local are the variables bound inside the expression.
func (o *opaqueExpr) describe(e ast.Expr, local []string) string {
	if text, ok := o.describePath(e, local, &o.derivation.Inputs); ok {
		return text
	}
	switch e.Kind() {
	case ast.LiteralKind:
		return fmt.Sprintf("%T(%#v)", e.AsLiteral(), e.AsLiteral().Value())
	case ast.IdentKind:
		if index := slices.Index(local, e.AsIdent()); index >= 0 {
			return fmt.Sprintf("$%d", index)
		}
		_, bound := o.scope.variables[e.AsIdent()]
		o.unbound = o.unbound || bound
		return e.AsIdent()
	case ast.SelectKind:
		name, _ := apiservercel.Unescape(e.AsSelect().FieldName())
		o.fields = append(o.fields, name)
		return o.describe(e.AsSelect().Operand(), local) + "." + e.AsSelect().FieldName()
	case ast.ListKind:
		return fmt.Sprint(e.AsList().OptionalIndices(), o.describeAll(e.AsList().Elements(), local))
	case ast.MapKind:
		var parts []string
		for _, entry := range e.AsMap().Entries() {
			pair := entry.AsMapEntry()
			parts = append(parts, fmt.Sprint(pair.IsOptional(), o.describeAll([]ast.Expr{pair.Key(), pair.Value()}, local)))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case ast.CallKind:
		return o.describeCall(e, local)
	}
	o.unbound = true
	return ""
}

func (o *opaqueExpr) describeAll(list []ast.Expr, local []string) (parts []string) {
	for _, e := range list {
		parts = append(parts, o.describe(e, local))
	}
	return parts
}

func (o *opaqueExpr) describeCall(e ast.Expr, local []string) string {
	name, args := callOf(e)
	if name == operators.Has && len(args) == 1 {
		if text, ok := o.describePath(args[0], local, &o.derivation.Tested); ok {
			return "has(" + text + ")"
		}
	}
	if name == operators.OptSelect {
		if field, ok := stringLiteral(args[1]); ok {
			field, _ = apiservercel.Unescape(field)
			o.fields = append(o.fields, field)
		}
	}
	if len(args) == 0 {
		return name + "()"
	}
	parts := []string{o.describe(args[0], local)}
	for i := 1; i <= bindingMacros[name] && i < len(args)-1 && args[i].Kind() == ast.IdentKind; i++ {
		if slices.Contains(local, args[i].AsIdent()) {
			o.unbound = true // shadowing would confuse the numbering
		}
		local = append(slices.Clip(local), args[i].AsIdent())
	}
	parts = append(parts, o.describeAll(args[1:], local)...)
	if name == operators.Equals && !o.readsUnorderedList {
		slices.Sort(parts)
	}
	return name + "(" + strings.Join(parts, ",") + ")"
}

// describePath handles an expression that leads from a rule's variable to one slot, which it adds to slots.
func (o *opaqueExpr) describePath(e ast.Expr, local []string, slots *[]*solver.Slot) (string, bool) {
	var roots []string
	ast.PreOrderVisit(e, ast.NewExprVisitor(func(part ast.Expr) {
		if part.Kind() == ast.IdentKind {
			roots = append(roots, part.AsIdent())
		}
	}))
	if slices.ContainsFunc(roots, func(name string) bool { return slices.Contains(local, name) }) {
		return "", false
	}
	value, ok := o.scope.pathOf(e)
	if !ok || len(value) != 1 {
		return "", false
	}
	o.variables = append(o.variables, roots...)

	at, prefix := slotRef{}, "#"
	switch t := value[0].term.(type) {
	case constant:
		return fmt.Sprintf("%T(%#v)", t.value, t.value), true
	case slotRef:
		at = t
	case optional:
		at, prefix = t.slotRef, fmt.Sprintf("?%d#", t.steps)
		// Two new fields with one default share a slot, although each is there only with its own parent.
		o.unbound = o.unbound || at.slot.IsConstant()
	default:
		return "", false
	}
	*slots = append(*slots, at.slot)
	o.readsUnorderedList = o.readsUnorderedList || at.node.Holds(func(n *schema.Node) bool { return n.ListType() != "atomic" })
	// A default that stands in for a new field is there only if its parent is.
	o.derivation.Approximate = o.derivation.Approximate || at.slot.IsConstant()
	return fmt.Sprintf("%s%d%s", prefix, at.slot.ID(), o.scope.search.NodeKey(at.node, signature)), true
}
