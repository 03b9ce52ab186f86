package apiserver

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
)

// HaveSameRules reports whether the CEL rules of one CRD must pass validation if those of the other do.
func HaveSameRules(a, b *apiextensions.CustomResourceDefinition) bool {
	return slices.EqualFunc(schemasOf(a), schemasOf(b), compileAlike)
}

// compileAlike reports whether two schemas have the same CEL rules, with the same types, costs and defaults to work on.
func compileAlike(a, b *apiextensions.JSONSchemaProps) bool {
	if a == nil || b == nil {
		return a == b
	}
	return reflect.DeepEqual(visibleToRules(*a), visibleToRules(*b)) &&
		compileAlike(itemsOf(a), itemsOf(b)) && compileAlike(restOf(a), restOf(b)) &&
		maps.EqualFunc(a.Properties, b.Properties, func(a, b apiextensions.JSONSchemaProps) bool { return compileAlike(&a, &b) })
}

// visibleToRules returns a node without its children and the keywords that CEL is known not to read.
func visibleToRules(node apiextensions.JSONSchemaProps) *apiextensions.JSONSchemaProps {
	node.Description, node.Title, node.Example, node.Pattern = "", "", nil, ""
	node.Minimum, node.Maximum, node.MultipleOf = nil, nil, nil
	node.Properties = nil
	if itemsOf(&node) != nil {
		node.Items = nil
	}
	if restOf(&node) != nil {
		node.AdditionalProperties = nil
	}
	return &node
}
