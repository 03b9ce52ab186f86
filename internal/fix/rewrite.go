package fix

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdgate/crdgate/internal/manifest"
)

// extent is the text of a mapping's entry: whole lines in block style, and only the value in brackets.
type extent struct {
	start, end int
	inBrackets bool
}

func (t *text) extent(doc *manifest.Document, path manifest.Path) extent {
	if entries := t.flowEntries(doc, path); len(entries) > 0 {
		return extent{entries[0].valueStart, entries[0].end, true}
	}
	first, _ := doc.Locate(path)
	last, depth := first, indentation(t.line(first))
	for number := first + 1; number <= t.lineCount(); number++ {
		line := t.line(number)
		content := strings.TrimSpace(line)
		if content != "" && indentation(line) > depth {
			last = number
		} else if content != "" && content[0] != '#' {
			break
		}
	}
	return extent{start: t.lineStart(first), end: t.lineStart(last) + len(t.line(last))}
}

// rewriteEntry returns the splice that gives a mapping's entry the value that edit makes of it, laid out as it was.
func (t *text) rewriteEntry(doc *manifest.Document, path manifest.Path, edit func(*yaml.Node)) (splice, error) {
	at := t.extent(doc, path)
	written := strings.ReplaceAll(t.content[at.start:at.end], t.lineEnd, "\n")
	if at.inBrackets && !json.Valid([]byte(written)) {
		return splice{}, errors.New("the whole document is in YAML's flow style")
	}
	var parsed yaml.Node
	if err := yaml.Unmarshal([]byte(written+"\n"), &parsed); err != nil {
		return splice{}, fmt.Errorf("its spec cannot be read apart from the rest of the file: %w", err)
	}
	root := expanded(parsed.Content[0])
	value, format := root, formatJSON
	if !at.inBrackets {
		value, format = get(root, path[len(path)-1]), formatYAML
	}
	if !isMapping(value) {
		return splice{}, errors.New("its spec does not start a line of its own")
	}
	edit(value)

	firstLine := t.line(t.lineAt(at.start))
	rewritten, err := format(root, layoutOf(written, firstLine[:indentation(firstLine)]))
	return splice{at.start, at.end, strings.ReplaceAll(rewritten, "\n", t.lineEnd)}, err
}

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
