package apiserver

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
)

// WithoutRulesOf returns a CRD without the CEL rules of those schemas that must pass validation if another CRD does.
// It returns nil if that leaves out no rule.
func WithoutRulesOf(crd, other *apiextensions.CustomResourceDefinition) (rest *apiextensions.CustomResourceDefinition) {
	for i, root := range schemasOf(crd) {
		isAlike := func(known *apiextensions.JSONSchemaProps) bool { return compileAlike(root, known) }
		if validation.SchemaHas(root, hasRules) && slices.ContainsFunc(schemasOf(other), isAlike) {
			if rest == nil {
				rest = crd.DeepCopy()
			}
			editor(dropRules).apply(schemasOf(rest)[i], false)
		}
	}
	return rest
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
