package manifest

import (
	"errors"
	"slices"
	"strconv"
	"sync"
)

// With returns the document with another JSON value under one of its top keys, such as the spec that
// a server made of it. What the file has too keeps its line, and the rest is on its nearest parent's.
func (d *Document) With(key string, value []byte) (*Document, error) {
	values, problem := readJSON(string(value))
	if problem != nil {
		return nil, errors.New(problem.Message)
	}
	changed := *d
	changed.root = d.root.clone()
	if own := changed.root.child(key); own != nil {
		own.value = overlay(own.value, values[0], own.line)
	} else {
		line := d.root.entries[0].line
		changed.root.entries = append(changed.root.entries, entry{key: key, value: overlay(null, values[0], line), line: line})
	}
	changed.json = sync.OnceValue(changed.root.json)
	return &changed, nil
}

// overlay returns value with the positions of written.
func overlay(written, value *node, line int) *node {
	if !value.isCollection() {
		return value
	}
	placed := &node{kind: value.kind, entries: slices.Clone(value.entries), index: value.index}
	for i, e := range value.entries {
		step := e.key
		if value.kind == listNode {
			step = strconv.Itoa(i)
		}
		position := entry{key: e.key, value: null, line: line}
		if own := written.child(step); own != nil {
			position = *own
		}
		position.value = overlay(position.value, e.value, position.line)
		placed.entries[i] = position
	}
	return placed
}
