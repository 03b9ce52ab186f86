package apiserver

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// validator calls Kubernetes' validators in the order of its registry
// strategy. That package itself would link in the whole server.
type validator struct {
	structural    *schema.Structural
	whole, status validation.SchemaValidator
	rules         *ruleTree
	scale         apiextensions.CustomResourceSubresourceScale
}

func newValidator(s *shape, subresources *apiextensions.CustomResourceSubresources) (*validator, error) {
	whole, converted, err := validation.NewSchemaValidator(s.props)
	if err != nil {
		return nil, err
	}
	v := &validator{
		structural: s.structural, rules: newRuleTree(s.structural),
		whole: whole, status: validation.NewSchemaValidatorFromOpenAPI(new(converted.Properties["status"])),
	}
	if subresources != nil && subresources.Scale != nil {
		v.scale = *subresources.Scale
	}
	return v, nil
}

// validate checks a write to the main endpoint. previous is nil for a create.
func (v *validator) validate(previous, object Object) (errs, masked field.ErrorList) {
	name, _, _ := unstructured.NestedString(object, "metadata", "name")
	for _, problem := range metavalidation.NameIsDNSSubdomain(name, false) {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), name, problem))
	}
	changes := v.correlate(previous, object)
	if previous == nil {
		errs = append(errs, validation.ValidateCustomResource(nil, object, v.whole)...)
	} else {
		errs = append(errs, validation.ValidateCustomResourceUpdate(nil, object, previous, v.whole, validation.WithRatcheting(changes))...)
	}
	errs = slices.Concat(errs, replicaErrors(object, v.scale.SpecReplicasPath), replicaErrors(object, v.scale.StatusReplicasPath),
		objectmeta.Validate(context.Background(), nil, object, v.structural, false))
	return v.finish(errs, previous, object, changes)
}

// validateStatus checks a write to the status subresource.
func (v *validator) validateStatus(previous, object Object) (errs, masked field.ErrorList) {
	changes := v.correlate(previous, object)
	if status, ok := object["status"]; ok {
		errs = validation.ValidateCustomResourceUpdate(field.NewPath("status"), status, previous["status"], v.status,
			validation.WithRatcheting(changes.Key("status")))
	}
	return v.finish(append(errs, replicaErrors(object, v.scale.StatusReplicasPath)...), previous, object, changes)
}

func (v *validator) correlate(previous, object Object) *common.CorrelatedObject {
	if previous == nil {
		return nil
	}
	return common.NewCorrelatedObject(object, previous, &model.Structural{Structural: v.structural})
}

// blocking are the errors after which the server evaluates no CEL rule.
var blocking = []field.ErrorType{
	field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
}

// finish adds the checks that all writes end with: list keys and CEL rules.
func (v *validator) finish(errs field.ErrorList, previous, object Object, changes *common.CorrelatedObject) (_, masked field.ErrorList) {
	if len(listtype.ValidateListSetsAndMaps(nil, v.structural, previous)) == 0 {
		errs = append(errs, listtype.ValidateListSetsAndMaps(nil, v.structural, object)...)
	}
	refusals, _ := v.rules.validatorFor(object).Validate(context.Background(), nil, v.structural, object, previous,
		celconfig.RuntimeCELCostBudget, cel.WithRatcheting(changes))
	if slices.ContainsFunc(errs, func(err *field.Error) bool { return slices.Contains(blocking, err.Type) }) {
		return errs, refusals
	}
	return append(errs, refusals...), nil
}

// replicaErrors is what the scale subresource demands of a replica count, in the server's words.
func replicaErrors(object Object, path string) field.ErrorList {
	if path == "" {
		return nil
	}
	replicas, _, err := unstructured.NestedInt64(object, strings.Split(strings.TrimPrefix(path, "."), ".")...)
	var detail string
	switch {
	case err != nil:
		detail = err.Error()
	case replicas < 0:
		detail = "should be a non-negative integer"
	case replicas > math.MaxInt32:
		detail = fmt.Sprint("should be less than or equal to ", math.MaxInt32)
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(path), replicas, detail)}
}
