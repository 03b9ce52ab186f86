package manifest

import (
	"bytes"
	"encoding/json"
)

// encoder writes nodes as compact JSON, leaving out what a template produces.
type encoder struct {
	out     bytes.Buffer
	strings *json.Encoder
}

func (n *node) json() []byte {
	var e encoder
	e.strings = json.NewEncoder(&e.out)
	e.value(n)
	return e.out.Bytes()
}

func (e *encoder) value(n *node) {
	switch n.kind {
	case mappingNode:
		e.collection(n, '{', '}')
	case listNode:
		e.collection(n, '[', ']')
	case stringNode:
		e.string(&n.text)
	default:
		e.out.WriteString(n.text)
	}
}

func (e *encoder) collection(n *node, opening, closing byte) {
	e.out.WriteByte(opening)
	start := e.out.Len()
	for i := range n.entries {
		child := &n.entries[i]
		if child.value.kind == templatedNode {
			continue
		}
		if e.out.Len() > start {
			e.out.WriteByte(',')
		}
		if n.kind == mappingNode {
			e.string(&child.key)
			e.out.WriteByte(':')
		}
		e.value(child.value)
	}
	e.out.WriteByte(closing)
}

// string takes a pointer because that goes into an interface without an allocation.
func (e *encoder) string(text *string) {
	_ = e.strings.Encode(text) // Encoding a string into memory cannot fail.
	e.out.Truncate(e.out.Len() - len("\n"))
}
