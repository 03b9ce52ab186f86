package manifest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Resource is a Kubernetes object of any kind in a file.
type Resource struct {
	// APIVersion and Kind are empty where a placeholder stands for them.
	APIVersion, Kind string
	// Problem is why the object cannot be read. Only its type is known then.
	Problem *Problem
	// InlinePatch marks a patch that stands in the text of a kustomization.
	InlinePatch bool
	// Edits is set for what is no object but an operation of a JSON patch. It is the path that it sets in objects of the Kind.
	Edits Path

	root *node
	// offset is the number of lines above the object's section.
	offset int
	source *sourceText
}

// Content is an object as kubectl would send it, as far as the file tells.
type Content struct {
	Object map[string]any
	// Placeholders are the values that another tool fills in first. Object has a string for each.
	Placeholders []Path
	// Open are the lists and mappings whose entries another tool may add to, or leave out.
	Open []Path
}

// placeholder matches what envsubst, Kustomize, a template engine or SOPS replaces before an object is applied.
var placeholder = regexp.MustCompile(`\$\{.*\}|\$\([A-Z][A-Z0-9_]*\)|^\$[A-Z][A-Z0-9_]*$|\{\{.*\}\}|^ENC\[AES256_GCM,`)

func isPlaceholder(text string) bool {
	return (strings.ContainsAny(text, "${") || strings.HasPrefix(text, "ENC[")) && placeholder.MatchString(text)
}

// Content returns a new copy of the object.
func (r *Resource) Content() Content {
	var c Content
	c.Object, _ = c.value(r.root, nil).(map[string]any)
	return c
}

func (c *Content) value(n *node, path Path) any {
	switch n.kind {
	case literalNode:
		return literalValue(n.text)
	case stringNode:
		if isPlaceholder(n.text) {
			c.Placeholders = append(c.Placeholders, slices.Clone(path))
		}
		return n.text
	case templatedNode:
		c.Placeholders = append(c.Placeholders, slices.Clone(path))
		return Placeholder
	case listNode:
		items := make([]any, len(n.entries))
		for i, item := range n.entries {
			items[i] = c.value(item.value, append(path, strconv.Itoa(i)))
		}
		c.markOpen(path, n.open)
		return items
	}
	fields, isOpen := make(map[string]any, len(n.entries)), n.open
	for _, e := range n.entries {
		if isPlaceholder(e.key) {
			isOpen = true
		} else {
			fields[e.key] = c.value(e.value, append(path, e.key))
		}
	}
	c.markOpen(path, isOpen)
	return fields
}

func (c *Content) markOpen(path Path, isOpen bool) {
	if isOpen {
		c.Open = append(c.Open, slices.Clone(path))
	}
}

// literalValue decodes a number, a boolean or null as the API server does.
func literalValue(text string) any {
	switch text {
	case null.text:
		return nil
	case "true", "false":
		return text == "true"
	}
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return integer
	}
	number, _ := strconv.ParseFloat(text, 64) // the text is JSON that was written from a number
	return number
}

// Name returns the object's namespace and its name, or else its generateName.
func (r *Resource) Name() (namespace, name string) {
	text := func(key string) string {
		if r.root.at("metadata", key).kind == templatedNode {
			return Placeholder
		}
		return r.root.stringAt("metadata", key)
	}
	if name = text("name"); name == "" {
		name = text("generateName")
	}
	return text("namespace"), name
}

// Locate returns the line of the key or list item at path, or else that of its nearest ancestor, and the line's text.
func (r *Resource) Locate(path Path) (line int, text string) {
	line = r.offset + r.root.entries[0].line
	if trail := r.root.trail(path); len(trail) > 0 {
		line = r.offset + trail[len(trail)-1].line
	}
	return line, r.source.line(line)
}
