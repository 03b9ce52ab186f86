package objects

import (
	"cmp"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/manifest"
)

// rootField is how findings name a whole object.
const rootField = "."

// field is a path in an object as findings write it, with one step for each of the path's.
type field []string

// fieldAt names a key that either schema declares, and writes .* or [*] for the values of a map or a list.
func fieldAt(before, after *apiextensions.JSONSchemaProps, path manifest.Path) field {
	steps := make(field, len(path))
	for i, key := range path {
		var oldStep, newStep string
		before, oldStep = schemaBelow(before, key)
		after, newStep = schemaBelow(after, key)
		if steps[i] = cmp.Or(oldStep, newStep, "."+key); newStep == "."+key {
			steps[i] = newStep
		}
	}
	return steps
}

func (f field) String() string {
	return cmp.Or(strings.Join(f, ""), rootField)
}

// depthOf returns how many of the field's steps lead to the named one, or -1 if that is not the field or an ancestor of it.
func (f field) depthOf(name string) int {
	name = strings.TrimSuffix(name, rootField)
	for depth, step := range f {
		if name == "" {
			return depth
		}
		rest, ok := strings.CutPrefix(name, step)
		if !ok && step[0] == '.' {
			rest, ok = strings.CutPrefix(name, ".*")
		}
		if name = rest; !ok {
			return -1
		}
	}
	if name == "" {
		return len(f)
	}
	return -1
}

// stepTowards returns the first step from the field to a named one below it, or "" if that is not below it.
func (f field) stepTowards(name string) string {
	rest, ok := strings.CutPrefix(name, strings.Join(f, ""))
	if !ok || len(rest) < 2 || rest[0] != '.' && rest[0] != '[' {
		return ""
	}
	if end := strings.IndexAny(rest[1:], ".["); end >= 0 {
		return rest[:end+1]
	}
	return rest
}

// schemaBelow returns the schema of a key or an item, or nil, and the step as findings write it.
func schemaBelow(node *apiextensions.JSONSchemaProps, key string) (*apiextensions.JSONSchemaProps, string) {
	if node == nil {
		return nil, ""
	}
	if field, ok := node.Properties[key]; ok {
		return &field, "." + key
	}
	if _, err := strconv.Atoi(key); err == nil && node.Items != nil {
		return node.Items.Schema, "[*]"
	}
	if rest := node.AdditionalProperties; rest != nil && rest.Schema != nil {
		return rest.Schema, ".*"
	}
	return nil, ""
}

// schemaAt returns nil for a path that the schema does not declare.
func schemaAt(node *apiextensions.JSONSchemaProps, path manifest.Path) *apiextensions.JSONSchemaProps {
	for _, key := range path {
		node, _ = schemaBelow(node, key)
	}
	return node
}
