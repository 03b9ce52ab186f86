package schema

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/utils/ptr"
)

// Root returns the node for a whole custom resource. props may be nil, as in
// v1beta1. keepUnknown is the CRD's own preserveUnknownFields.
func Root(props *apiextensions.JSONSchemaProps, keepUnknown bool, subresources apiextensions.CustomResourceSubresources) *Node {
	if props == nil {
		props = &apiextensions.JSONSchemaProps{}
	}
	root := builder{keepUnknown}.node(props, false)
	root.Kinds = Object
	makeResource(root, rootMetadata)
	addSubresources(root, subresources)
	return root
}

type builder struct {
	// keepAll turns pruning off, for a whole CRD or inside a combinator, which only validates.
	keepAll bool
}

// node builds the tree for props. kept says that a list above keeps unknown
// fields, which passes to its items but not to declared fields.
func (b builder) node(props *apiextensions.JSONSchemaProps, kept bool) *Node {
	node := &Node{Keywords: props, Kinds: kindsOf(props)}
	kept = kept || ptr.Deref(props.XPreserveUnknownFields, false)

	if len(props.Properties) > 0 {
		node.Fields = make(map[string]*Node, len(props.Properties))
		for name, field := range props.Properties {
			node.Fields[name] = b.node(&field, false)
		}
	}
	node.Rest = b.rest(props.AdditionalProperties, kept || b.keepAll)
	node.LeftOpen = b.keepAll && !kept && props.AdditionalProperties == nil
	if node.Kinds.Has(Array) {
		node.Items = b.items(props.Items, kept)
	}

	node.AllOf, node.AnyOf, node.OneOf = branches(props.AllOf), branches(props.AnyOf), branches(props.OneOf)
	if props.Not != nil {
		node.Not = branches([]apiextensions.JSONSchemaProps{*props.Not})
	}
	if props.XEmbeddedResource {
		makeResource(node, embeddedMetadata)
	}
	return node
}

func (b builder) rest(additional *apiextensions.JSONSchemaPropsOrBool, kept bool) *Node {
	switch {
	case additional == nil && !kept:
		return nil
	case additional == nil:
		return Anything
	case additional.Schema != nil:
		return b.node(additional.Schema, false)
	case !additional.Allows:
		return Nothing
	case b.keepAll:
		return Anything
	}
	return keyless
}

func (b builder) items(items *apiextensions.JSONSchemaPropsOrArray, kept bool) *Node {
	switch {
	case items != nil && items.Schema != nil:
		return b.node(items.Schema, kept)
	case kept, b.keepAll:
		return Anything
	}
	return keyless
}

func branches(list []apiextensions.JSONSchemaProps) (nodes []*Node) {
	for i := range list {
		nodes = append(nodes, builder{keepAll: true}.node(&list[i], true))
	}
	return nodes
}

func kindsOf(props *apiextensions.JSONSchemaProps) Kinds {
	kinds, typed := kindsOfType[props.Type]
	switch {
	case props.XIntOrString:
		kinds = Integer | String
	case !typed:
		return Present
	}
	if props.Nullable {
		kinds |= Null
	}
	return kinds
}
