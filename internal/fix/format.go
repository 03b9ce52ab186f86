package fix

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// layout is how a piece of a file is indented.
type layout struct {
	// margin starts every line, and step is added for each level. Text on one line has no step.
	margin, step string
	// indentedLists says that a dash stands further in than its key.
	indentedLists bool
}

var keyThenDash = regexp.MustCompile(`(?m)^( *)\w+:\n( *)- `)

func layoutOf(written, margin string) layout {
	found := layout{margin: margin}
	for _, line := range strings.Split(written, "\n")[1:] {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			found.step = strings.TrimPrefix(line[:indentation(line)], margin)
			break
		}
	}
	list := keyThenDash.FindStringSubmatch(written)
	found.indentedLists = list == nil || len(list[2]) > len(list[1])
	return found
}

func formatYAML(root *yaml.Node, as layout) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(max(len(as.step), 2))
	if !as.indentedLists {
		encoder.CompactSeqIndent()
	}
	err := encoder.Encode(root)
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = as.margin + line
		}
	}
	return strings.Join(lines, "\n"), err
}

func formatJSON(root *yaml.Node, as layout) (string, error) {
	var compact, out bytes.Buffer
	if err := writeJSON(&compact, root); err != nil {
		return "", err
	}
	if as.step == "" {
		err := json.Compact(&out, compact.Bytes())
		return out.String(), err
	}
	err := json.Indent(&out, compact.Bytes(), as.margin, as.step)
	return out.String(), err
}

// writeJSON keeps the order of keys, which encoding/json would sort.
func writeJSON(out *bytes.Buffer, node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		if node.ShortTag() != "!!str" {
			out.WriteString(node.Value)
			return nil
		}
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(node.Value)
	}
	brackets, separators := "[]", ",,"
	if isMapping(node) {
		brackets, separators = "{}", ",:"
	}
	out.WriteByte(brackets[0])
	for i, child := range node.Content {
		if i > 0 {
			out.WriteByte(separators[i%2])
		}
		if err := writeJSON(out, child); err != nil {
			return err
		}
	}
	return out.WriteByte(brackets[1])
}
