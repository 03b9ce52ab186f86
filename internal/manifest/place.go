package manifest

import (
	"errors"
	"slices"
	"sync"
)

// With returns the document with another JSON value under one of its top keys, such as the spec that
// a server made of it. What the file has too keeps its line, and the rest is on its nearest parent's.
func (d *Document) With(key string, value []byte) (*Document, error) {
	values, problem := readJSON(string(value))
	if problem != nil {
		return nil, errors.New(problem.Message)
	}
	changed, _ := d.WithNode(key, values[0])
	return changed, nil
}

// WithNode is With for a parsed value. omitsParts is as for Place.
func (d *Document) WithNode(key string, value *Node) (_ *Document, omitsParts bool) {
	changed := *d
	changed.root = d.root.Clone()
	if changed.root.Child(key) == nil {
		changed.root.Entries = append(changed.root.Entries, Entry{Key: key, Value: Null, Line: d.root.Entries[0].Line})
	}
	own := changed.root.Child(key)
	own.Value, omitsParts = Place(value, own.Value, own.Line)
	changed.specHash = sync.OnceValue(changed.root.At("spec").Hash)
	return &changed, omitsParts
}

// Place returns a copy of a value that a tool made, with the positions and the order of keys of the value as it was written. What
// that lacks is on the line of its parent, or on the given one. omitsParts says that the tool left out a field or a version.
func Place(made, written *Node, line int) (placed *Node, omitsParts bool) {
	var p placer
	placed = p.place("", made, written, line)
	return placed, p.hasOmitted
}

type placer struct{ hasOmitted bool }

// place is for the value under a key.
func (p *placer) place(key string, made, written *Node, line int) *Node {
	if !made.IsCollection() && !written.Anchored {
		return made
	}
	placed := &Node{Kind: made.Kind, Text: made.Text, Anchored: written.Anchored}
	// inOrder has the entries by their index in the written value.
	inOrder := make([]*Entry, len(written.Entries))
	var others []Entry
	for i, e := range made.Entries {
		origin, at := Entry{Value: Null, Line: line}, writtenAt(made, i, written)
		if at >= 0 {
			origin, inOrder[at] = written.Entries[at], &e
		}
		e.Line, e.FirstLine, e.Column, e.Until = origin.Line, origin.FirstLine, origin.Column, origin.Until
		if IsTemplated(origin.Value) {
			e.Until = 0
		}
		e.Value = p.place(e.Key, e.Value, origin.Value, origin.Line)
		if at < 0 || made.Kind == ListNode {
			others = append(others, e)
		}
	}
	for at, e := range inOrder {
		switch {
		case e == nil:
			p.hasOmitted = p.hasOmitted || written.Entries[at].Value.Conditional || key == "properties" || key == "versions"
		case made.Kind == MappingNode:
			placed.Entries = append(placed.Entries, *e)
		}
	}
	placed.Entries = append(placed.Entries, others...)
	return placed
}

// writtenAt returns the index of the written entry for one of a collection that a tool made, or -1.
func writtenAt(made *Node, i int, written *Node) int {
	e := made.Entries[i]
	switch {
	case made.Kind != written.Kind:
		return -1
	case made.Kind == MappingNode:
		if i < len(written.Entries) && written.Entries[i].Key == e.Key {
			return i
		}
		return slices.IndexFunc(written.Entries, func(other Entry) bool { return other.Key == e.Key })
	case !written.Open && len(written.Entries) == len(made.Entries):
		return i
	}
	// Items come and go with branches and patches, so they are known by their text or name.
	identity := func(n *Node) string { return n.Text + n.StringAt("name") + n.StringAt("rule") }
	return slices.IndexFunc(written.Entries, func(other Entry) bool { return identity(other.Value) == identity(e.Value) })
}
