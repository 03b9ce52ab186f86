package apiserver

import (
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// validatorFor returns a validator with the CEL rules of the nodes that a
// value reaches. Compiling all others would take most of a run. part is the tree's excerpt for the value.
func (t *tree) validatorFor(part *schema.Structural, values ...any) *cel.Validator {
	if t == nil || len(values) == 0 {
		return nil
	}
	validator := cel.Validator{Schema: part}
	if own := t.ownRules(); own != nil {
		validator = *own
	}
	fields, items, rest := t.split(values)
	validator.Properties = make(map[string]cel.Validator, len(fields))
	for name, own := range fields {
		validator.Properties[name] = *t.field(name).validatorFor(new(part.Properties[name]), own...)
	}
	validator.Items = t.items.validatorFor(part.Items, items...)
	if t.rest != nil {
		validator.AdditionalProperties = t.rest.validatorFor(part.AdditionalProperties.Structural, rest...)
	}
	return &validator
}

// ownRules compiles against the whole node, since a rule may mention fields that an excerpt lacks.
func (t *tree) ownRules() *cel.Validator {
	if t.rules != nil || len(t.props.XValidations) == 0 {
		return t.rules
	}
	whole, err := schema.NewStructural(t.props)
	if err != nil {
		return nil // no server takes such a CRD, which is reported by itself
	}
	dropRulesBelow(whole)
	t.rules = cel.NewValidator(whole, t.root || whole.XEmbeddedResource, celconfig.PerCallLimit)
	return t.rules
}

func dropRulesBelow(node *schema.Structural) {
	visitor := schema.Visitor{Structural: func(below *schema.Structural) bool {
		if below != node {
			below.XValidations = nil
		}
		return true
	}}
	visitor.Visit(node)
}
