package fix

import (
	"regexp"
	"strconv"
	"strings"
)

// flowEntry is a key with its value, or a list item, in JSON or in YAML's flow
// style. The parsers tell where such a value starts, but not where it ends.
type flowEntry struct {
	key                    string
	start, valueStart, end int
	// comma is the offset of the comma after the entry, or 0.
	comma int
	// scalar is the value without its quotes, unless it is a collection.
	scalar   string
	parent   *flowEntry
	children []*flowEntry
}

var (
	flowGap = regexp.MustCompile(`^(?:\s+|#[^\r\n]*)*`)
	// A plain scalar runs to a bracket, a comma, a colon before a space, or a comment.
	flowScalar = regexp.MustCompile(`^(?:"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*'|[^\s,\[\]{}](?:[^\s,\[\]{}:]|:[^\s,\[\]{}]|[ \t]+[^\s,\[\]{}:#])*)`)
)

// maxFlowDepth is beyond any document that has been parsed, and bounds the scan of text that only looks like one.
const maxFlowDepth = 2000

// flowScanner finds the extent of values. Its methods report whether the text had the expected shape.
type flowScanner struct {
	text   string
	offset int
}

// value scans the value of e.
func (s *flowScanner) value(e *flowEntry, depth int) bool {
	s.skipGap()
	e.valueStart = s.offset
	var ok bool
	switch {
	case depth > maxFlowDepth:
	case s.take('{'):
		ok = s.children(e, '}', depth)
	case s.take('['):
		ok = s.children(e, ']', depth)
	default:
		e.scalar, ok = s.scalar(), true
	}
	e.end = s.offset
	return ok
}

func (s *flowScanner) children(parent *flowEntry, closing byte, depth int) bool {
	for s.skipGap(); !s.take(closing); s.skipGap() {
		e := &flowEntry{key: strconv.Itoa(len(parent.children)), start: s.offset, parent: parent}
		if closing == '}' {
			e.key = s.scalar()
			if s.skipGap(); !s.take(':') {
				return false
			}
		}
		if !s.value(e, depth+1) {
			return false
		}
		parent.children = append(parent.children, e)
		if s.skipGap(); !s.take(',') {
			return s.take(closing)
		}
		e.comma = s.offset - 1
	}
	return true
}

func (s *flowScanner) scalar() string {
	written := flowScalar.FindString(s.text[s.offset:])
	s.offset += len(written)
	return strings.Trim(written, `"'`)
}

func (s *flowScanner) skipGap() {
	s.offset += len(flowGap.FindString(s.text[s.offset:]))
}

func (s *flowScanner) take(expected byte) bool {
	if s.offset < len(s.text) && s.text[s.offset] == expected {
		s.offset++
		return true
	}
	return false
}
