package report

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdgate/crdgate/internal/policy"
)

// acceptKey opens the configuration's list of entries.
const acceptKey = "accept:"

// acceptEntry returns the configuration that accepts the whole group, or nothing if there is no call to accept it.
func acceptEntry(g *Group) []string {
	keys := policy.SuggestEntry(g.Places(), g.among)
	if keys == nil {
		return nil
	}
	entry := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range keys {
		value := &yaml.Node{Kind: yaml.SequenceNode}
		for _, text := range key.Values {
			value.Content = append(value.Content, stringNode(clip(text, maxSentence)))
		}
		if len(value.Content) == 1 {
			value = value.Content[0]
		}
		entry.Content = append(entry.Content, stringNode(key.Name), value)
	}
	entry.Content = append(entry.Content, stringNode("reason"), &yaml.Node{Kind: yaml.ScalarNode, Value: policy.ReasonPlaceholder})
	return yamlLines(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		stringNode(strings.TrimSuffix(acceptKey, ":")), {Kind: yaml.SequenceNode, Content: []*yaml.Node{entry}},
	}})
}

// acceptBlock returns the entries of all groups under one key, or nothing unless there are several.
func acceptBlock(groups []Group) []string {
	var entries [][]string
	seen := map[string]bool{}
	for i := range groups {
		// No selector tells two rules on one field apart, so their entries are the same.
		if entry := acceptEntry(&groups[i]); entry != nil && !seen[strings.Join(entry, "\n")] {
			seen[strings.Join(entry, "\n")] = true
			entries = append(entries, entry[1:])
		}
	}
	if len(entries) < 2 {
		return nil
	}
	return append([]string{acceptKey}, slices.Concat(entries...)...)
}
