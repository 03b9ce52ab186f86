package manifest

import (
	"slices"
	"sort"
	"strings"
)

// hole is a line of a rendering that an action fills with lines of its own.
type hole struct {
	// row counts the rendering's lines from 0, and line is the file's.
	row, line int
	indent    int
}

// unknownIndent is that of an action at the margin, whose output brings its own indentation.
const unknownIndent = -1

// holesBetween returns the holes from the row first up to, but without, the row end.
func (r rendering) holesBetween(first, end int) []hole {
	from := func(row int) int {
		return sort.Search(len(r.holes), func(i int) bool { return r.holes[i].row >= row })
	}
	return r.holes[from(first):from(end)]
}

// markHole marks the value that a hole adds to, going by its indentation as YAML would.
// Like markOutput it changes the nodes in place, so that aliases see the mark too.
func markHole(n *node, h hole) {
	above, _ := n.entryAbove(h.line)
	if above == nil {
		n.open = true
		return
	}
	value := above.value
	isBelow := h.indent > above.column
	// A list may stand at the indentation of its key.
	mayBeItem := h.indent == above.column && n.kind == mappingNode
	switch {
	case value.isCollection() && (isBelow || h.indent == unknownIndent):
		markHole(value, h)
	case isBelow || value.isNull() && (mayBeItem || h.indent == unknownIndent):
		*value = node{kind: templatedNode}
	case mayBeItem && value.kind == listNode && len(value.entries) > 0 && value.entries[0].column == h.indent:
		value.open = true
		if _, isLast := value.entryAbove(h.line); isLast {
			n.open = true
		}
	default:
		n.open = true
	}
}

// entryAbove returns the last entry that begins on or before a line, and whether none begins after it.
func (n *node) entryAbove(line int) (above *entry, isLast bool) {
	isLast = true
	for i := range n.entries {
		switch e := &n.entries[i]; {
		case e.line > line:
			isLast = false
		case !e.merged && (above == nil || e.line >= above.line):
			above = e
		}
	}
	return above, isLast
}

// markOutput marks the strings that hold the output of an action, and takes
// out the entries whose key or position is not known.
func markOutput(n *node) {
	if strings.Contains(n.text, marker) {
		*n = node{kind: templatedNode}
	}
	n.entries = slices.DeleteFunc(n.entries, func(e entry) bool {
		markOutput(e.value)
		isUnknown := strings.Contains(e.key, marker) || n.kind == listNode && e.value.kind == templatedNode
		n.open = n.open || isUnknown
		return isUnknown
	})
}
