package schema

import (
	"maps"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
)

// Rewritten returns a copy of the node's schema in which edit has seen the keywords of each declared node, children first.
// edit may set keywords and properties, but not change the lists that they hold.
func (n *Node) Rewritten(edit func(node *Node, keywords *apiextensions.JSONSchemaProps)) *apiextensions.JSONSchemaProps {
	keywords := *n.Keywords
	keywords.Properties = maps.Clone(keywords.Properties)
	for name := range keywords.Properties {
		keywords.Properties[name] = *n.Fields[name].Rewritten(edit)
	}
	if n.Items != nil && !n.Items.Undeclared {
		keywords.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: n.Items.Rewritten(edit)}
	}
	if n.Rest != nil && !n.Rest.Undeclared {
		keywords.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: n.Rest.Rewritten(edit)}
	}
	edit(n, &keywords)
	return &keywords
}
