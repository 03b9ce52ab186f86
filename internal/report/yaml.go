package report

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxBlockItems is the longest list that gets a line for each item.
const maxBlockItems = 8

var (
	// Only strings without anything for LogLine to escape may go unquoted.
	plainString = regexp.MustCompile(`^\.?[A-Za-z/][\w./*\[\]-]*$`)
	// kubectl reads YAML 1.1, which has more keywords than the encoder knows.
	yamlKeyword = regexp.MustCompile(`^(?i:y|n|yes|no|on|off)$`)
)

// yamlLines writes a document as inert lines that kubectl reads back unchanged.
func yamlLines(document *yaml.Node) []string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		return []string{LogLine("# cannot be shown: " + err.Error())}
	}
	lines := strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
	for i, line := range lines {
		lines[i] = LogLine(line)
	}
	return lines
}

// valueNode converts a JSON value.
func valueNode(value any) *yaml.Node {
	switch value := value.(type) {
	case map[string]any:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range slices.SortedFunc(maps.Keys(value), compareKeys) {
			node.Content = append(node.Content, stringNode(key), valueNode(value[key]))
		}
		return node
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		if len(value) > maxBlockItems {
			node.Style = yaml.FlowStyle
		}
		for _, item := range value {
			node.Content = append(node.Content, valueNode(item))
		}
		return node
	case string:
		return stringNode(value)
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

// compareKeys puts first what a manifest starts with.
func compareKeys(a, b string) int {
	leading := []string{"metadata", "kind", "apiVersion"}
	return cmp.Or(slices.Index(leading, b)-slices.Index(leading, a), strings.Compare(a, b))
}

func stringNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if !plainString.MatchString(text) || yamlKeyword.MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
