package manifest

import (
	"slices"
	"strconv"
)

// Path leads from a document's root to a value: keys, and list indexes in decimal.
type Path []string

type nodeKind uint8

const (
	stringNode nodeKind = iota
	// literalNode is a number, a boolean or null. Its text is JSON.
	literalNode
	mappingNode
	listNode
	// templatedNode is a value that is not known until a template is rendered.
	templatedNode
)

// node is a value as kubectl reads it, with aliases and merge keys resolved.
// Nodes are shared between documents and never change once built.
type node struct {
	kind nodeKind
	// open marks a collection to which a template may add entries.
	open bool
	// conditional marks a collection that only some renderings of a template have.
	conditional bool
	// anchored marks a value that an alias may refer to.
	anchored bool
	text     string
	entries  []entry
	// index says where a large mapping's keys were when it was read. A template's holes may have moved them since.
	index map[string]int
}

// entry is a key with its value, or a list item. Lines count from the top of
// the node's section, so that a section parsed once serves wherever it stands.
type entry struct {
	key   string
	value *node
	// column counts from 0.
	line, column int
	// until is the line on which whatever follows a block entry begins. It is 0
	// when deleting lines cannot remove the entry.
	until int
	// merged marks an entry that a merge key brought in.
	merged bool
	// quirk says how kubectl misreads the entry, if it does.
	quirk string
	// firstLine is where a key that is given twice stands first.
	firstLine int
}

var null = &node{kind: literalNode, text: "null"}

// child returns the entry with the given key or index, or nil.
func (n *node) child(step string) *entry {
	if n.kind == listNode {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.entries) {
			return &n.entries[i]
		}
		return nil
	}
	if i, ok := n.index[step]; ok && i < len(n.entries) && n.entries[i].key == step {
		return &n.entries[i]
	}
	for i := range n.entries {
		if n.entries[i].key == step {
			return &n.entries[i]
		}
	}
	return nil
}

// trail returns the entries along path, as far as they exist.
func (n *node) trail(path Path) []*entry {
	var trail []*entry
	for _, step := range path {
		next := n.child(step)
		if next == nil {
			break
		}
		trail = append(trail, next)
		n = next.value
	}
	return trail
}

// at returns the value at path, or null if there is none.
func (n *node) at(path ...string) *node {
	for _, step := range path {
		next := n.child(step)
		if next == nil {
			return null
		}
		n = next.value
	}
	return n
}

// has reports whether there is a value other than null at path.
func (n *node) has(path ...string) bool {
	return !n.at(path...).isNull()
}

func (n *node) isCollection() bool {
	return n.kind == mappingNode || n.kind == listNode
}

func (n *node) isNull() bool {
	return n.kind == literalNode && n.text == null.text
}

func (n *node) isZero() bool {
	if n.kind == literalNode {
		return n.text == "false" || n.text == "0" || n.isNull()
	}
	return n.text == "" && len(n.entries) == 0 && !isTemplated(n)
}

// isTemplated reports whether a template has a say in the value itself.
func isTemplated(n *node) bool {
	return n.open || n.conditional || n.kind == templatedNode
}

// holds reports whether n or any value below it matches.
func (n *node) holds(matches func(*node) bool) bool {
	return matches(n) || slices.ContainsFunc(n.entries, func(e entry) bool { return e.value.holds(matches) })
}

// stringAt returns the string at path, or "" if anything else is there.
func (n *node) stringAt(path ...string) string {
	if value := n.at(path...); value.kind == stringNode {
		return value.text
	}
	return ""
}

// with returns a copy of a mapping in which key holds the given string.
func (n *node) with(key, text string) *node {
	changed := n.clone()
	value := &node{kind: stringNode, text: text}
	if existing := changed.child(key); existing != nil {
		existing.value = value
	} else {
		changed.entries = append(changed.entries, entry{key: key, value: value, line: n.entries[0].line})
	}
	return changed
}

func (n *node) clone() *node {
	changed := *n
	changed.entries = slices.Clone(n.entries)
	return &changed
}

// walk visits every entry below n, parents first. It goes into an entry's value
// when visit returns true. The path is only valid during the call.
func (n *node) walk(path Path, visit func(Path, *entry) bool) {
	for i := range n.entries {
		e := &n.entries[i]
		step := e.key
		if n.kind == listNode {
			step = strconv.Itoa(i)
		}
		path = append(path, step)
		if visit(path, e) {
			e.value.walk(path, visit)
		}
		path = path[:len(path)-1]
	}
}
