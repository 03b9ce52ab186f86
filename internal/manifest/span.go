package manifest

import (
	"slices"
	"strings"
)

// Span returns the lines of the entry at path. It is ok only when deleting
// those whole lines removes that entry and changes nothing else.
func (d *Document) Span(path Path) (first, last int, ok bool) {
	trail := d.root.trail(path)
	if len(path) == 0 || len(trail) < len(path) || slices.ContainsFunc(trail, isShared) {
		return 0, 0, false
	}
	e := trail[len(trail)-1]
	first, last = d.offset+e.line, d.offset+e.until-1
	isItem := d.root.at(path[:len(path)-1]...).kind == listNode
	if e.value.holds(isNeededElsewhere) || !beginsLine(d.Text(first), e, isItem) {
		return 0, 0, false
	}
	indent := indentation(d.Text(first))
	for last > first && d.isBetweenEntries(d.Text(last), indent) {
		last--
	}
	for line := first; d.inTemplate && line <= last; line++ {
		if strings.Contains(d.Text(line), "{{") {
			return 0, 0, false
		}
	}
	return first, last, last >= first
}

func isShared(e *entry) bool {
	return e.until == 0 || e.value.anchored
}

// isNeededElsewhere reports whether an alias or an action would be left dangling without the value.
func isNeededElsewhere(n *node) bool {
	return n.anchored || isTemplated(n)
}

// beginsLine reports whether only indentation and an item's own dash come before the entry.
func beginsLine(line string, e *entry, isItem bool) bool {
	if isItem {
		return strings.TrimSpace(line[:min(len(line), e.column+1)]) == "-"
	}
	return indentation(line) == e.column
}

// isBetweenEntries reports whether a line below an entry with the given indentation is no part of it.
func (d *Document) isBetweenEntries(line string, indent int) bool {
	content := strings.TrimSpace(line)
	if content == "" || d.inTemplate && strings.HasPrefix(content, "{{") {
		return true
	}
	// Deeper lines may be the text of a block scalar.
	return indentation(line) <= indent && (content[0] == '#' || content == "-" || content == "...")
}
