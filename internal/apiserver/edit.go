package apiserver

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
)

// withoutRules returns a copy of a CRD that has no CEL rules, which take most of the time of validating it.
func withoutRules(crd *apiextensions.CustomResourceDefinition) *apiextensions.CustomResourceDefinition {
	return edited(crd, dropRules)
}

func hasRules(node *apiextensions.JSONSchemaProps) bool { return len(node.XValidations) > 0 }

func dropRules(node *apiextensions.JSONSchemaProps, _ bool) { node.XValidations = nil }

// editor may change a node. required says that the node is a field which its object requires.
type editor func(node *apiextensions.JSONSchemaProps, required bool)

// edited returns a copy of a CRD in which edit has seen each node of each schema.
func edited(crd *apiextensions.CustomResourceDefinition, edit editor) *apiextensions.CustomResourceDefinition {
	crd = crd.DeepCopy()
	for _, root := range schemasOf(crd) {
		edit.apply(root, false)
	}
	return crd
}

func (edit editor) apply(node *apiextensions.JSONSchemaProps, required bool) {
	if node == nil {
		return
	}
	edit(node, required)
	for name, field := range node.Properties {
		edit.apply(&field, slices.Contains(node.Required, name))
		node.Properties[name] = field
	}
	edit.apply(itemsOf(node), false)
	edit.apply(restOf(node), false)
}

func schemasOf(crd *apiextensions.CustomResourceDefinition) (schemas []*apiextensions.JSONSchemaProps) {
	if crd.Spec.Validation != nil {
		schemas = append(schemas, crd.Spec.Validation.OpenAPIV3Schema)
	}
	for _, version := range crd.Spec.Versions {
		if version.Schema != nil {
			schemas = append(schemas, version.Schema.OpenAPIV3Schema)
		}
	}
	return schemas
}

func itemsOf(node *apiextensions.JSONSchemaProps) *apiextensions.JSONSchemaProps {
	if node.Items == nil {
		return nil
	}
	return node.Items.Schema
}

func restOf(node *apiextensions.JSONSchemaProps) *apiextensions.JSONSchemaProps {
	if node.AdditionalProperties == nil {
		return nil
	}
	return node.AdditionalProperties.Schema
}
