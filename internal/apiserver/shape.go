package apiserver

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// shape is what one version's schema does to an object before any validation.
type shape struct {
	compile compiler
	prunes  bool
}

func newShape(crd *apiextensions.CustomResourceDefinition, version string, compilerOf func(*apiextensions.JSONSchemaProps) compiler) *shape {
	return &shape{compilerOf(schemaOf(crd, version)), !ptr.Deref(crd.Spec.PreserveUnknownFields, false)}
}

// schemaOf returns an empty schema for a version that has none.
func schemaOf(crd *apiextensions.CustomResourceDefinition, version string) *apiextensions.JSONSchemaProps {
	if validation, _ := apiextensions.GetSchemaForVersion(crd, version); validation != nil && validation.OpenAPIV3Schema != nil {
		return validation.OpenAPIV3Schema
	}
	return &apiextensions.JSONSchemaProps{}
}

// decode prunes an object in place, and with fillDefaults defaults it.
func (s *shape) decode(object Object, fillDefaults bool) (unknown []string, errs field.ErrorList) {
	structural, err := s.compile(object).withPrunedDefaults()
	if err != nil {
		return nil, field.ErrorList{field.InternalError(nil, err)}
	}

	if s.prunes {
		unknown = pruning.PruneWithOptions(object, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
		defaulting.PruneNonNullableNullsWithoutDefaults(object, structural)
	}
	malformed, inMetadata := objectmeta.CoerceWithOptions(nil, object, structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if malformed != nil {
		errs = field.ErrorList{malformed}
	}
	if fillDefaults {
		defaulting.Default(object, structural)
	}
	return append(unknown, inMetadata...), errs
}
