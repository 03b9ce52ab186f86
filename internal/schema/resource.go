package schema

import "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

// TypeFields are the keys that every resource has without declaring them.
var TypeFields = []string{"apiVersion", "kind", "metadata"}

type props = apiextensions.JSONSchemaProps

const dnsLabel = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`

var (
	anyText = text(props{})
	textMap = &Node{Keywords: &props{Type: "object"}, Kinds: Object, Rest: anyText, Undeclared: true}

	rootMetadata = object([]string{"name"}, map[string]*Node{
		"name":         text(props{Pattern: `^` + dnsLabel + `(\.` + dnsLabel + `)*$`, MaxLength: new(int64(253))}),
		"generateName": text(props{Pattern: `^[a-z0-9][-a-z0-9.]*$`, MaxLength: new(int64(253))}),
	})
	embeddedMetadata = object(nil, map[string]*Node{
		"name": anyText, "generateName": anyText, "namespace": anyText, "labels": textMap, "annotations": textMap,
		"finalizers": {Keywords: &props{Type: "array"}, Kinds: Array, Items: anyText, Undeclared: true},
	})
	typeMeta = object([]string{"apiVersion", "kind"}, map[string]*Node{
		"apiVersion": text(props{Pattern: `^[^/]*/?[^/]*$`, MinLength: new(int64(1))}),
		"kind":       text(props{Pattern: `^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$`, MaxLength: new(int64(63))}),
		"metadata":   object(nil, nil),
	})
)

// IsKind reports whether the server takes a name for the kind of a resource.
func IsKind(name string) bool {
	kind := typeMeta.Fields["kind"]
	return kind.Pattern().MatchString(name) && int64(len(name)) <= *kind.Keywords.MaxLength
}

func text(keywords props) *Node {
	keywords.Type = "string"
	return &Node{Keywords: &keywords, Kinds: String, Undeclared: true}
}

func object(required []string, fields map[string]*Node) *Node {
	return &Node{Keywords: &props{Type: "object", Required: required}, Kinds: Object, Fields: fields, Undeclared: true}
}

// makeResource adds what the server keeps and checks in every resource.
func makeResource(node, metadata *Node) {
	node.Resource, node.Implied = true, typeMeta
	declareMissing(node, typeMeta)
	node.Fields["apiVersion"].Examples = []any{"v1"}
	node.Fields["kind"].Examples = []any{"Example"}

	own := node.Fields["metadata"]
	own.Kinds, own.Metadata, own.Implied, own.Rest, own.LeftOpen = Object, true, metadata, nil, false
	declareMissing(own, metadata)
	own.Fields["name"].Examples = []any{"example"}
}

func declareMissing(node, from *Node) {
	if node.Fields == nil {
		node.Fields = map[string]*Node{}
	}
	for name, field := range from.Fields {
		if node.Fields[name] == nil {
			node.Fields[name] = &Node{
				Keywords: &props{Type: field.Keywords.Type}, Kinds: field.Kinds,
				Rest: field.Rest, Items: field.Items, Undeclared: true,
			}
		}
	}
}
