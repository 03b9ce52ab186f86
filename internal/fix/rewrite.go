package fix

import (
	"encoding/json"
	"errors"
	"fmt"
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

// rewriteSpec returns the splice that replaces a CRD's spec with what edit makes of it, laid out as it was.
func (t *text) rewriteSpec(doc *manifest.Document, edit func(*yaml.Node)) (splice, error) {
	at := t.extent(doc, specPath)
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
		value, format = get(root, "spec"), formatYAML
	}
	if !isMapping(value) {
		return splice{}, errors.New("its spec does not start a line of its own")
	}
	edit(value)

	firstLine := t.line(t.lineAt(at.start))
	rewritten, err := format(root, layoutOf(written, firstLine[:indentation(firstLine)]))
	return splice{at.start, at.end, strings.ReplaceAll(rewritten, "\n", t.lineEnd)}, err
}
