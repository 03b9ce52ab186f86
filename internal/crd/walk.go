package crd

import (
	"iter"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/manifest"
)

// Node is a schema, or one below it, with where the document has it. It is only valid until the next one is yielded.
type Node struct {
	*apiextensions.JSONSchemaProps
	Path manifest.Path
}

// Nodes yields every node of every version's schema once, in no particular order. It leaves out the branches of combinators.
func (c *CRD) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		var previous manifest.Path
		for _, version := range c.Versions() {
			// v1beta1 can have one schema for all versions.
			if root := version.SchemaPath(); !slices.Equal(root, previous) {
				if previous = root; !walk(version.Schema, slices.Clone(root), yield) {
					return
				}
			}
		}
	}
}

func walk(props *apiextensions.JSONSchemaProps, at manifest.Path, yield func(Node) bool) bool {
	if props == nil {
		return true
	}
	if !yield(Node{props, at}) {
		return false
	}
	// A map's values have no address. One copy serves all fields, and a node without fields needs none.
	if len(props.Properties) > 0 {
		var child apiextensions.JSONSchemaProps
		for name := range props.Properties {
			if child = props.Properties[name]; !walk(&child, append(at, "properties", name), yield) {
				return false
			}
		}
	}
	return (props.Items == nil || walk(props.Items.Schema, append(at, "items"), yield)) &&
		(props.AdditionalProperties == nil || walk(props.AdditionalProperties.Schema, append(at, "additionalProperties"), yield))
}
