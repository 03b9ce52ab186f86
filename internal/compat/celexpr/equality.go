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

// sameValue holds when two places that are present are equal to CEL.
func (s scope) sameValue(a, b place) solver.Formula {
	identical := solver.Equal(a.slot, b.slot)
	if !a.reader.Holds(comparesLoosely) {
		return identical
	}
	if a.reader.Kinds != schema.Object || a.reader.Rest != nil || b.reader != a.reader {
		left, right := s.freshVariable(), build.NewIdent(0, "__other__")
		both := s.with(left.AsIdent(), always(a)).with(right.AsIdent(), always(b))
		return solver.Or(identical, both.compute(build.NewCall(0, operators.Equals, left, right)).asTruth().yes)
	}
	// Field by field, so that only the loose ones are left to the interpreter.
	var parts []solver.Formula
	for _, name := range a.reader.FieldNames() {
		left, right := place{a.slot.Field(name), a.reader.Fields[name]}, place{b.slot.Field(name), b.reader.Fields[name]}
		both := func(kinds schema.Kinds) solver.Formula { return solver.And(left.slot.Is(kinds), right.slot.Is(kinds)) }
		parts = append(parts, solver.Or(both(schema.Absent), solver.And(both(schema.Present), s.sameValue(left, right))))
	}
	return solver.And(parts...)
}

// OwnSignature tells apart the meanings that two schemas can give to one value in CEL, leaving its contents aside.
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
