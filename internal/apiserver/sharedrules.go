package apiserver

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
)

// WithoutSharedRules returns copies of two CRDs whose schemas for a version lack the CEL rules of the parts
// that are alike in both. Those rules treat an object alike on both sides, and take most of the time of validating it.
func WithoutSharedRules(a, b *apiextensions.CustomResourceDefinition, version string) (bareA, bareB *apiextensions.CustomResourceDefinition) {
	bareA, bareB = a.DeepCopy(), b.DeepCopy()
	dropSharedRules(schemaOf(bareA, version), schemaOf(bareB, version))
	return bareA, bareB
}

func dropSharedRules(a, b *apiextensions.JSONSchemaProps) {
	if a == nil || b == nil || !validation.SchemaHas(b, hasRules) {
		return
	}
	if compileAlike(a, b) {
		editor(dropRules).apply(a, false)
		editor(dropRules).apply(b, false)
		return
	}
	for name, fieldA := range a.Properties {
		if fieldB, ok := b.Properties[name]; ok {
			dropSharedRules(&fieldA, &fieldB)
			a.Properties[name], b.Properties[name] = fieldA, fieldB
		}
	}
	dropSharedRules(itemsOf(a), itemsOf(b))
	dropSharedRules(restOf(a), restOf(b))
}
