package apiserver

import (
	"context"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// passesInParts is a quick way to show that a CRD is valid; false shows nothing.
// To check a default, the server compiles every rule below it once more, even
// those that the value never meets. So rules and such defaults are validated
// apart, and then each default is put before the rules that it does meet.
func (s *Server) passesInParts(crd *apiextensions.CustomResourceDefinition) bool {
	if !slices.ContainsFunc(schemasOf(crd), func(root *apiextensions.JSONSchemaProps) bool {
		return validation.SchemaHas(root, hasDefaultAboveRules)
	}) {
		return false
	}
	var defaulted []*tree
	withoutDefaults := edited(crd, func(node *apiextensions.JSONSchemaProps, required bool) {
		// The default of a required field has a part in cost estimates.
		if !required && hasDefaultAboveRules(node) {
			defaulted = append(defaulted, &tree{server: s, props: node.DeepCopy()})
			node.Default = nil
		}
	})
	return len(validateCreate(withoutDefaults)) == 0 && len(validateCreate(withoutRules(crd))) == 0 && defaultsKeepRules(defaulted)
}

func hasDefaultAboveRules(node *apiextensions.JSONSchemaProps) bool {
	return node.Default != nil && (len(node.Properties) > 0 || itemsOf(node) != nil) && validation.SchemaHas(node, hasRules)
}

// defaultsKeepRules tries each node's default as the server does: as an update that changes nothing, and as a create.
func defaultsKeepRules(nodes []*tree) bool {
	budget := int64(celconfig.RuntimeCELCostBudget)
	for _, node := range nodes {
		value := any(*node.props.Default)
		part, err := schema.NewStructural(node.excerpt())
		if err != nil {
			return false
		}
		for _, previous := range []any{value, nil} {
			errs, left := node.validatorFor(part, value).Validate(context.Background(), nil, part, value, previous, budget)
			if budget = left; len(errs) > 0 {
				return false
			}
		}
	}
	return true
}
