package manifest

import "slices"

// The functions here build a new tree from parts of a parsed one. None changes its arguments, since nodes are
// shared. A value that a template produces stays unknown, whatever is done to it.

func text(value string) *node {
	return &node{kind: stringNode, text: value}
}

// get returns a key of a mapping. One that is missing is null, on the mapping's line.
func (e entry) get(key string) entry {
	if child := e.value.child(key); child != nil {
		return *child
	}
	if e.value.kind == templatedNode {
		return entry{key: key, value: templated, line: e.line}
	}
	return entry{key: key, value: null, line: e.line}
}

// holding returns the entry with another value, which its lines then no longer spell.
func (e entry) holding(value *node) entry {
	e.value, e.until, e.quirk = value, 0, ""
	return e
}

func (e entry) as(key string) entry {
	e.key = key
	return e
}

// edited returns the entry with other children. Null becomes a collection of the given kind, and any other value stays.
func (e entry) edited(kind nodeKind, edit func([]entry) []entry) entry {
	if e.value.isNull() {
		e.value = &node{kind: kind}
	}
	if e.value.kind == kind {
		e.value = e.value.clone()
		e.value.entries, e.value.index = edit(e.value.entries), nil
	}
	return e
}

func (e entry) only(keys ...string) entry {
	return e.edited(mappingNode, func(children []entry) []entry {
		return slices.DeleteFunc(children, func(child entry) bool { return !slices.Contains(keys, child.key) })
	})
}

func (e entry) without(key string) entry {
	return e.edited(mappingNode, func(children []entry) []entry {
		return slices.DeleteFunc(children, func(child entry) bool { return child.key == key })
	})
}

// put sets keys of a mapping, except those that are null.
func (e entry) put(given ...entry) entry {
	for _, child := range given {
		if !child.value.isNull() {
			e = e.without(child.key).edited(mappingNode, func(children []entry) []entry { return append(children, child) })
		}
	}
	return e
}

// add is put for the keys of a YAML mapping of our own, which all stand on the entry's line.
func (e entry) add(yaml string) entry {
	root, _ := readYAML(yaml, nil)
	root.walk(nil, func(_ Path, child *entry) bool {
		child.line, child.until = e.line, 0
		return true
	})
	return e.put(root.entries...)
}

func (e entry) appended(item *node) entry {
	return e.edited(listNode, func(items []entry) []entry { return append(items, entry{value: item, line: e.line}) })
}

// update replaces what is at a path below the entry.
func (e entry) update(path Path, change func(entry) entry) entry {
	if len(path) == 0 {
		return change(e)
	}
	return e.put(e.get(path[0]).update(path[1:], change))
}
