package fix

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

const (
	preserveUnknown = "x-kubernetes-preserve-unknown-fields"
	intOrString     = "x-kubernetes-int-or-string"
)

// keepUnknownFields rewrites the schema of a resource that was never pruned so
// that v1 takes it, and accepts and keeps all that it did. Marking the root is
// not enough: pruning starts again in every field that has a schema.
func keepUnknownFields(root *yaml.Node) {
	keepResource(root)
	trimMetadata(get(get(root, "properties"), "metadata"))
}

// trimMetadata drops the copy of ObjectMeta that early generators wrote, where v1 allows only
// name and generateName. A real constraint stays, so that a person decides what becomes of it.
func trimMetadata(metadata *yaml.Node) {
	take(metadata, "description")
	properties := get(metadata, "properties")
	if !isMapping(properties) {
		return
	}
	for property := range slices.Chunk(slices.Clone(properties.Content), 2) {
		name, schema := property[0].Value, property[1]
		namesKeys := (name == "labels" || name == "annotations") && get(schema, "required") != nil
		if name != "name" && name != "generateName" && !namesKeys && onlyDescribes(schema) {
			take(properties, name)
		}
	}
	if len(properties.Content) == 0 {
		take(metadata, "properties")
	}
}

// onlyDescribes reports whether a schema says no more than a Go type does.
func onlyDescribes(schema *yaml.Node) bool {
	if !isMapping(schema) {
		return schema.Value != "false"
	}
	for entry := range slices.Chunk(schema.Content, 2) {
		var children []*yaml.Node
		switch entry[0].Value {
		case "description", "type", "format", "required":
		case "items", "additionalProperties":
			children = entry[1:]
		case "properties":
			children = entry[1].Content
		default:
			return false
		}
		if slices.ContainsFunc(children, func(child *yaml.Node) bool { return !onlyDescribes(child) }) {
			return false
		}
	}
	return true
}

// keepResource handles the root or an embedded resource, whose own fields the server types and prunes itself.
func keepResource(schema *yaml.Node) {
	ensureType(schema, "object")
	keepObject(schema, map[string]string{"apiVersion": "string", "kind": "string", "metadata": "object"})
}

func keepValue(schema *yaml.Node) {
	switch kind := getText(schema, "type"); {
	case !isMapping(schema) || isTrue(schema, intOrString):
	case isTrue(schema, "x-kubernetes-embedded-resource"):
		keepResource(schema)
	case kind == "object":
		keepObject(schema, nil)
	case kind == "array":
		if get(schema, "items") == nil {
			set(schema, "items", newMapping())
		}
		keepValue(get(schema, "items"))
	case kind == "" && !markIntOrString(schema):
		// Guessing a type would refuse values. This is how v1 says "anything, even null".
		keepObject(schema, nil)
		keepValue(get(schema, "items"))
		set(schema, preserveUnknown, scalar("true"))
		set(schema, "nullable", scalar("true"))
	}
}

func keepObject(schema *yaml.Node, builtInTypes map[string]string) {
	if properties := get(schema, "properties"); isMapping(properties) {
		for property := range slices.Chunk(properties.Content, 2) {
			if property[1].ShortTag() == "!!null" {
				*property[1] = *newMapping()
			}
			if kind, builtIn := builtInTypes[property[0].Value]; builtIn {
				ensureType(property[1], kind)
			} else {
				keepValue(property[1])
			}
		}
	}
	// "true" would keep the other keys but prune inside their values.
	if isTrue(schema, "additionalProperties") {
		take(schema, "additionalProperties")
	}
	if rest := get(schema, "additionalProperties"); rest != nil {
		keepValue(rest)
	} else {
		set(schema, preserveUnknown, scalar("true"))
	}
}

// markIntOrString turns a choice between just these two types into the one spelling that v1 allows.
func markIntOrString(schema *yaml.Node) bool {
	for _, junctor := range []string{"anyOf", "oneOf"} {
		branches := getItems(schema, junctor)
		isJust := func(i int, kind string) bool {
			return len(branches[i].Content) == 2 && getText(branches[i], "type") == kind
		}
		if len(branches) != 2 {
			continue
		}
		if isJust(0, "string") && isJust(1, "integer") {
			slices.Reverse(branches)
		}
		if isJust(0, "integer") && isJust(1, "string") {
			rename(schema, junctor, "anyOf")
			set(schema, intOrString, scalar("true"))
			return true
		}
	}
	return false
}

func ensureType(schema *yaml.Node, kind string) {
	if get(schema, "type") == nil {
		set(schema, "type", scalar(kind))
	}
}

func isTrue(mapping *yaml.Node, key string) bool {
	var value bool
	node := get(mapping, key)
	return node != nil && node.Decode(&value) == nil && value
}
