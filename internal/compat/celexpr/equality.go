package celexpr

import (
	"fmt"
	"strings"

	"github.com/google/cel-go/common/operators"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// comparesLoosely reports whether CEL takes some different values of a node as equal,
// as it does 60s and 1m for a duration, or a set in two orders.
func comparesLoosely(node *schema.Node) bool {
	return Type(node) != "" || node.ListType() != "atomic"
}

// sameValue holds when two values that are present are equal to CEL.
func (s scope) sameValue(a, b slotRef) solver.Formula {
	identical := solver.Equal(a.slot, b.slot)
	if !a.node.Holds(comparesLoosely) {
		return identical
	}
	if a.node.Kinds != schema.Object || a.node.Rest != nil || b.node != a.node {
		left, right := s.freshVariable(), build.NewIdent(0, "__other__")
		both := s.with(left.AsIdent(), always(a)).with(right.AsIdent(), always(b))
		return solver.Or(identical, both.compute(build.NewCall(0, operators.Equals, left, right)).asTruth().yes)
	}
	// Field by field, so that only the loose ones are left to the interpreter.
	var parts []solver.Formula
	for _, name := range a.node.FieldNames() {
		left, right := slotRef{a.slot.Field(name), a.node.Fields[name]}, slotRef{b.slot.Field(name), b.node.Fields[name]}
		both := func(kinds schema.Kinds) solver.Formula { return solver.And(left.slot.Is(kinds), right.slot.Is(kinds)) }
		parts = append(parts, solver.Or(both(schema.Absent), solver.And(both(schema.Present), s.sameValue(left, right))))
	}
	return solver.And(parts...)
}

// OwnSignature differs for two nodes under which CEL reads the same value differently. It ignores their children.
func OwnSignature(node *schema.Node) string {
	switch {
	case node.Keywords.Type == "number":
		return "double"
	case node.ListType() != "atomic":
		return node.ListType()
	}
	return Type(node)
}

// signature is OwnSignature with the contents.
func signature(node *schema.Node) string {
	if node == nil || node.Undeclared {
		return ""
	}
	var text strings.Builder
	text.WriteString(OwnSignature(node) + signature(node.Items) + signature(node.Rest))
	for _, name := range node.FieldNames() {
		if inner := signature(node.Fields[name]); inner != "" {
			fmt.Fprintf(&text, "%q(%s)", name, inner)
		}
	}
	return text.String()
}
