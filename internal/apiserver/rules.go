package apiserver

import (
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
)

// validatorFor returns a validator with the CEL rules of the nodes that a
// value reaches. Compiling all others would take most of a run. part is the tree's excerpt for the value.
func (t *tree) validatorFor(part *schema.Structural, values ...any) *cel.Validator {
	if t == nil || len(values) == 0 {
		return nil
	}
	if t.rules == nil {
		t.rules = t.server.rulesOf(t.props, t.root)
	}
	fields, items, rest := t.split(values)
	below := cel.Validator{Schema: part, Properties: make(map[string]cel.Validator, len(fields))}
	for name, own := range fields {
		below.Properties[name] = *t.field(name).validatorFor(new(part.Properties[name]), own...)
	}
	below.Items = t.items.validatorFor(part.Items, items...)
	if t.rest != nil {
		below.AdditionalProperties = t.rest.validatorFor(part.AdditionalProperties.Structural, rest...)
	}
	if t.rules == nil {
		return &below
	}
	// A rule's cost counts neither its start nor the copying below.
	t.server.Budget.Spend((stepsPerRule + len(part.Properties)/propertiesPerStep) * len(t.props.XValidations) * len(values))
	validator := *t.rules
	// CEL copies the properties of its schema at every field access, so it gets the excerpt too.
	validator.Schema = part
	validator.Properties, validator.Items, validator.AdditionalProperties = below.Properties, below.Items, below.AdditionalProperties
	return &validator
}
