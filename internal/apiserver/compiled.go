package apiserver

import (
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// compiled is a schema in the forms that Kubernetes' code takes. Each is made when it is first needed.
type compiled struct {
	structural func() (*schema.Structural, error)
	// withPrunedDefaults is the form for pruning and defaulting.
	withPrunedDefaults func() (*schema.Structural, error)
	validator          func() (validation.SchemaValidator, error)
	statusValidator    func() (validation.SchemaValidator, error)
	// rules returns a validator with at least the CEL rules that an object reaches.
	rules func(structural *schema.Structural, object Object) *cel.Validator
}

func newCompiled(props *apiextensions.JSONSchemaProps) *compiled {
	validatorOf := func(props *apiextensions.JSONSchemaProps) (validation.SchemaValidator, error) {
		validator, _, err := validation.NewSchemaValidator(props)
		return validator, err
	}
	c := &compiled{
		structural:      sync.OnceValues(func() (*schema.Structural, error) { return schema.NewStructural(props) }),
		validator:       sync.OnceValues(func() (validation.SchemaValidator, error) { return validatorOf(props) }),
		statusValidator: sync.OnceValues(func() (validation.SchemaValidator, error) { return validatorOf(new(props.Properties["status"])) }),
	}
	c.withPrunedDefaults = sync.OnceValues(func() (*schema.Structural, error) {
		structural, err := c.structural()
		if err != nil {
			return nil, err
		}
		// PruneDefaults edits the values, which structural shares with the CRD.
		structural = structural.DeepCopy()
		return structural, defaulting.PruneDefaults(structural)
	})
	return c
}

// compiler returns a schema that treats the given objects as a version's schema does.
type compiler func(objects ...any) *compiled

// excerpts compiles only the part of a schema that some objects reach. It keeps the last
// part for as long as that covers them, as it does through the steps of a request and while a witness shrinks.
func (s *Server) excerpts(props *apiextensions.JSONSchemaProps) compiler {
	root := &tree{server: s, props: props, root: true}
	var excerpt *apiextensions.JSONSchemaProps
	var last *compiled
	return func(objects ...any) *compiled {
		if last == nil || slices.ContainsFunc(objects, func(object any) bool { return !root.isCovered(excerpt, object) }) {
			excerpt = root.excerpt(objects...)
			last = newCompiled(excerpt)
			last.rules = func(part *schema.Structural, object Object) *cel.Validator { return root.validatorFor(part, object) }
		}
		return last
	}
}

// whole compiles all of a schema once, as a server does.
func whole(props *apiextensions.JSONSchemaProps) compiler {
	c := newCompiled(props)
	rules := sync.OnceValue(func() *cel.Validator {
		structural, _ := c.structural() // a request that needs rules has checked the error
		return cel.NewValidator(structural, true, celconfig.PerCallLimit)
	})
	c.rules = func(*schema.Structural, Object) *cel.Validator { return rules() }
	return func(...any) *compiled { return c }
}
