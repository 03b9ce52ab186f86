package apiserver

import (
	"cmp"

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
	props      *apiextensions.JSONSchemaProps
	structural *schema.Structural
	prunes     bool
}

func newShape(crd *apiextensions.CustomResourceDefinition, version string) (*shape, error) {
	validation, err := apiextensions.GetSchemaForVersion(crd, version)
	if err != nil {
		return nil, err
	}
	props := cmp.Or(ptr.Deref(validation, apiextensions.CustomResourceValidation{}).OpenAPIV3Schema, &apiextensions.JSONSchemaProps{})
	structural, err := schema.NewStructural(props)
	if err != nil {
		return nil, err
	}
	// PruneDefaults edits the values, which structural shares with the CRD.
	structural = structural.DeepCopy()
	return &shape{props, structural, !ptr.Deref(crd.Spec.PreserveUnknownFields, false)}, defaulting.PruneDefaults(structural)
}

// decode prunes and defaults an object in place.
func (s *shape) decode(object Object) (unknown []string, errs field.ErrorList) {
	unknown, errs = s.coerce(object)
	defaulting.Default(object, s.structural)
	return unknown, errs
}

// coerce prunes an object in place.
func (s *shape) coerce(object Object) (unknown []string, errs field.ErrorList) {
	if s.prunes {
		unknown = pruning.PruneWithOptions(object, s.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
		defaulting.PruneNonNullableNullsWithoutDefaults(object, s.structural)
	}
	err, inMetadata := objectmeta.CoerceWithOptions(nil, object, s.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		errs = field.ErrorList{err}
	}
	return append(unknown, inMetadata...), errs
}
