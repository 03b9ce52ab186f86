package fix

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/manifest"
)

// flowOpening matches a line up to a bracket that opens a value, with the value's key, if it has one, as its group.
var flowOpening = regexp.MustCompile(`^[ \t-]*(?:["']?(\w+)["']?:[ \t]+)?[{\[]`)

// indexFlow lists, by line, the entries of every collection in brackets.
func (t *text) indexFlow() map[int][]*flowEntry {
	byLine := map[int][]*flowEntry{}
	var index func(*flowEntry)
	index = func(e *flowEntry) {
		for _, child := range e.children {
			line := t.lineAt(child.start)
			byLine[line] = append(byLine[line], child)
			index(child)
		}
	}
	for line := 1; line <= t.lineCount(); line++ {
		opening := flowOpening.FindStringSubmatch(t.line(line))
		if opening == nil {
			continue
		}
		root := &flowEntry{key: opening[1]}
		if scanner := (flowScanner{t.content, t.lineStart(line) + len(opening[0]) - 1}); scanner.value(root, 0) {
			index(root)
			line = t.lineAt(root.end - 1)
		}
	}
	return byLine
}

// flowEntries returns where brackets hold a document's path. Copies of a CRD on one line give several.
func (t *text) flowEntries(doc *manifest.Document, path manifest.Path) []*flowEntry {
	line, exact := doc.Locate(path)
	var found []*flowEntry
	for _, e := range t.flow()[line] {
		if exact && e.isAt(path, doc.Name) {
			found = append(found, e)
		}
	}
	return found
}

// isAt reports whether e is at path in the named CRD, as far as the brackets around it tell.
func (e *flowEntry) isAt(path manifest.Path, crdName string) bool {
	for _, step := range slices.Backward(path) {
		if e.parent == nil {
			return e.key == "" || e.key == step
		}
		if e.key != step {
			return false
		}
		e = e.parent
	}
	kind := e.child("kind").scalar
	return e.child("metadata").child("name").scalar == crdName && (kind == "" || kind == "CustomResourceDefinition")
}

// child returns an empty entry if there is none with the key.
func (e *flowEntry) child(key string) *flowEntry {
	if i := slices.IndexFunc(e.children, func(child *flowEntry) bool { return child.key == key }); i >= 0 {
		return e.children[i]
	}
	return &flowEntry{}
}

// flowRemovals are deleted together, because which commas go depends on which entries stay.
type flowRemovals map[*flowEntry]bool

// add reports whether there were any entries to add.
func (r flowRemovals) add(entries []*flowEntry) bool {
	for _, e := range entries {
		r[e] = true
	}
	return len(entries) > 0
}

func (r flowRemovals) splices(t *text) []splice {
	var splices []splice
	for e := range r {
		siblings := e.parent.children
		lastKept := len(siblings) - 1
		for lastKept >= 0 && r[siblings[lastKept]] {
			lastKept--
		}
		atEnd := slices.Index(siblings, e) > lastKept
		splices = append(splices, t.flowDeletion(e, atEnd))
		if e.comma == 0 && lastKept >= 0 {
			splices = append(splices, splice{start: siblings[lastKept].comma, end: siblings[lastKept].comma + 1})
		}
	}
	return splices
}

// flowDeletion deletes an entry with its comma, and the space that set it off.
func (t *text) flowDeletion(e *flowEntry, atEnd bool) splice {
	end := max(e.end, e.comma+1)
	lineStart, nextLine := t.lineStart(t.lineAt(e.start)), t.lineStart(t.lineAt(end-1)+1)
	before, after := t.content[lineStart:e.start], t.content[end:nextLine]
	endsLine := strings.TrimSpace(after) == ""
	switch {
	case endsLine && strings.TrimSpace(before) == "":
		return splice{start: lineStart, end: nextLine}
	case endsLine || atEnd:
		return splice{start: lineStart + len(strings.TrimRight(before, " \t")), end: end}
	}
	return splice{start: e.start, end: end + indentation(after)}
}
