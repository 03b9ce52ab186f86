package fix

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Migration edits YAML nodes, which keep order, quoting and comments.
// These helpers treat nil, and whatever is not a mapping, as an empty mapping.

func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; isMapping(mapping) && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func isMapping(node *yaml.Node) bool {
	return node != nil && node.Kind == yaml.MappingNode
}

// get returns a key's value, or nil if that is absent or null.
func get(mapping *yaml.Node, key string) *yaml.Node {
	if i := keyIndex(mapping, key); i >= 0 && mapping.Content[i+1].ShortTag() != "!!null" {
		return mapping.Content[i+1]
	}
	return nil
}

func getText(mapping *yaml.Node, key string) string {
	if value := get(mapping, key); value != nil {
		return value.Value
	}
	return ""
}

func getItems(mapping *yaml.Node, key string) []*yaml.Node {
	if value := get(mapping, key); value != nil && value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return nil
}

// set gives a key a value, in its place if it has one and else at the end.
func set(mapping *yaml.Node, key string, value *yaml.Node) {
	if i := keyIndex(mapping, key); i >= 0 {
		mapping.Content[i+1] = value
		return
	}
	if len(mapping.Content) == 0 {
		mapping.Style = 0
	}
	mapping.Content = append(mapping.Content, scalar(key), value)
}

// take removes a key, and returns it with its value and its comments as a mapping of one entry, or of none.
func take(mapping *yaml.Node, key string) *yaml.Node {
	taken := newMapping()
	if i := keyIndex(mapping, key); i >= 0 {
		if get(mapping, key) != nil {
			taken.Content = slices.Clone(mapping.Content[i : i+2])
		}
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	}
	return taken
}

func rename(mapping *yaml.Node, from, to string) {
	if i := keyIndex(mapping, from); i >= 0 {
		mapping.Content[i].Value = to
	}
}

// adopt copies the entries of from for which into has no value.
func adopt(into, from *yaml.Node) {
	for entry := range slices.Chunk(from.Content, 2) {
		if get(into, entry[0].Value) == nil {
			take(into, entry[0].Value)
			into.Content = append(into.Content, expanded(entry[0]), expanded(entry[1]))
		}
	}
}

// expanded returns a deep copy without aliases and merge keys, whose parts can be moved and edited one by one.
func expanded(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return expanded(node.Alias)
	}
	clone := *node
	clone.Anchor, clone.Content = "", nil
	for _, child := range node.Content {
		clone.Content = append(clone.Content, expanded(child))
	}
	// The encoder adds line breaks to folded text that has some already.
	if clone.Style == yaml.FoldedStyle && strings.Contains(clone.Value, "\n") {
		clone.Style = yaml.LiteralStyle
	}
	if i := keyIndex(&clone, "<<"); i >= 0 && clone.Content[i].Tag == "!!merge" {
		merge(&clone, i)
	}
	return &clone
}

// merge resolves the merge key at index i as kubectl does: it overrides the keys above it.
func merge(mapping *yaml.Node, i int) {
	above, sources := newMapping(mapping.Content[:i]...), []*yaml.Node{mapping.Content[i+1]}
	if sources[0].Kind == yaml.SequenceNode {
		sources = sources[0].Content
	}
	mapping.Content = slices.Clone(mapping.Content[i+2:])
	for _, source := range append(sources, above) {
		adopt(mapping, source)
	}
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

func newMapping(keysAndValues ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: keysAndValues}
}

func newList(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Content: items}
}
