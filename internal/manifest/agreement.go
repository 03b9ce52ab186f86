package manifest

import (
	"cmp"
	"slices"
)

var templated = &node{kind: templatedNode}

// agreement returns what two renderings of a value have in common, with the rest marked.
// The value stands under key, which is "" for a list item.
func agreement(key string, a, b *node) *node {
	switch {
	case a.isNull() && b.isCollection():
		a = &node{kind: b.kind}
	case b.isNull() && a.isCollection():
		b = &node{kind: a.kind}
	case a.kind != b.kind || a.text != b.text:
		return templated
	case !a.isCollection():
		return a
	}
	merged := &node{kind: a.kind, open: a.open || b.open, conditional: a.conditional || b.conditional, anchored: a.anchored || b.anchored}
	others := slices.Clone(b.entries)
	for _, e := range a.entries {
		i := counterpart(e, others, a.kind)
		if i < 0 {
			merged.addConditional(key, e)
			continue
		}
		merged.entries = append(merged.entries, sharedEntry(e, others[i]))
		// Most counterparts come first, and this way dropping one costs nothing.
		copy(others[1:], others[:i])
		others = others[1:]
	}
	for _, e := range others {
		merged.addConditional(key, e)
	}
	if merged.kind == listNode && len(others) > 0 {
		slices.SortStableFunc(merged.entries, func(a, b entry) int { return cmp.Compare(a.line, b.line) })
	}
	return merged
}

// counterpart returns the index of the entry that stands for e in another rendering, or -1.
func counterpart(e entry, others []entry, parent nodeKind) int {
	return slices.IndexFunc(others, func(other entry) bool {
		name := e.value.stringAt("name")
		switch {
		case parent == mappingNode:
			return other.key == e.key
		case other.value.kind != e.value.kind:
			return false
		case !e.value.isCollection():
			return other.value.text == e.value.text
		}
		return other.line == e.line || name != "" && other.value.stringAt("name") == name
	})
}

func sharedEntry(a, b entry) entry {
	a.value = agreement(a.key, a.value, b.value)
	if a.line != b.line || b.until == 0 {
		a.until = 0
	}
	// A key may seem given twice only because conditions that exclude each other were both taken.
	if b.quirk == "" {
		a.quirk = ""
	}
	return a
}

// restrictions are the schema keywords that hold a collection and restrict or change a value.
var restrictions = []string{"required", "enum", "default", "allOf", "anyOf", "oneOf", "not", "x-kubernetes-validations", "x-kubernetes-list-map-keys"}

// addConditional adds an entry that only some renderings have to the value of key.
// A part such as a field or a version keeps its content, since whoever has it can be
// broken by a change to it. A restriction that may or may not hold is unknown.
func (n *node) addConditional(key string, e entry) {
	isPart := key == "properties" || key == "versions" || n.kind == mappingNode && !slices.Contains(restrictions, e.key)
	switch {
	case isPart && e.value.isCollection():
		e.value = e.value.clone()
		e.value.conditional = true
	case n.kind == listNode:
		n.open = true
		return
	default:
		e.value, e.quirk = templated, ""
	}
	n.entries = append(n.entries, e)
}
