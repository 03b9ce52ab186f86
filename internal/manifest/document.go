package manifest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/json"
)

// Document is one whole CRD in a file. It is safe for concurrent use.
type Document struct {
	Origin
	APIVersion, Name string
	// XRD names the Crossplane definition from which the CRD is derived, if there is one.
	XRD string
	// Definition is that XRD as a document of its own.
	Definition *Document
	Quirks     []Quirk
	// Templated lists the smallest subtrees whose content a template produces or
	// on which its branches disagree. A listed collection keeps its literal
	// entries, and when rendered may have others or be absent.
	Templated []Path
	// Conditional lists those of Templated that may be absent, but can have no other entries.
	Conditional []Path
	// Zeros lists the values that are false, 0, null or empty.
	Zeros []Path
	// Template is the document as it is written, if a tool made this one from it.
	Template *Document
	// OmitsParts says that Template spells out a field or a version which the tool left out.
	OmitsParts bool

	root     *Node
	specHash func() Hash
}

// Quirk is a place where kubectl would not read what the author meant.
type Quirk struct {
	Path Path
	// FirstLine is set for a key that is given twice, whose last line is Line.
	Line, FirstLine int
	Message         string
}

// DeclaredName is the name under which the file has the CRD: its own, or its XRD's.
func (d *Document) DeclaredName() string {
	return cmp.Or(d.XRD, d.Name)
}

// JSON returns the document as kubectl would send it, without what a template produces.
func (d *Document) JSON() []byte {
	return d.root.JSON()
}

// SpecHash is that of the document's spec.
func (d *Document) SpecHash() Hash {
	return d.specHash()
}

// Digest is equal for documents that differ at most in layout and comments.
func (d *Document) Digest() [sha256.Size]byte {
	content := fmt.Appendf(nil, "%x%q%q", d.SpecHash().Sum, d.Templated, d.Conditional)
	for _, e := range d.root.Entries {
		if content = fmt.Appendf(content, "%q", e.Key); e.Key != "spec" {
			content = fmt.Appendf(content, "%x", e.Value.Hash().Sum)
		}
	}
	if d.OmitsParts {
		content = fmt.Appendf(content, "%x", d.Template.Digest())
	}
	for _, quirk := range d.Quirks {
		content = fmt.Appendf(content, "%q", quirk.Path)
	}
	return sha256.Sum256(content)
}

// Value returns the JSON value at path, with integers as int64. An explicit
// null is nil and true. A value that a template produces is absent.
func (d *Document) Value(path Path) (any, bool) {
	found := d.root.At(path...)
	if len(d.root.Trail(path)) < len(path) || found.Kind == TemplatedNode {
		return nil, false
	}
	var value any
	err := json.Unmarshal(found.JSON(), &value)
	return value, err == nil
}

// Locate returns the line of the key or list item at path, or else that of its
// nearest existing ancestor. What an alias or a merge key brings in is at its
// anchor. The empty path is the document's first line of content.
func (d *Document) Locate(path Path) (line int, exact bool) {
	trail := d.root.Trail(path)
	if len(trail) == 0 {
		return d.Offset + d.root.Entries[0].Line, len(path) == 0
	}
	return d.Offset + trail[len(trail)-1].Line, len(trail) == len(path)
}

// Text returns a line of the document's file, without its line end.
func (d *Document) Text(line int) string {
	return d.Source.Line(line)
}

// survey fills in Quirks, Templated, Conditional and Zeros.
func (d *Document) survey() {
	// An alias repeats its anchor's quirks, which are mended in one place.
	type place struct{ line, column int }
	reported := map[place]bool{}
	d.root.Walk(nil, func(path Path, e *Entry) bool {
		if at := (place{e.Line, e.Column}); e.Quirk != "" && !reported[at] {
			reported[at] = true
			quirk := Quirk{Path: slices.Clone(path), Line: d.Offset + e.Line, Message: e.Quirk}
			if e.FirstLine > 0 && e.FirstLine != e.Line {
				quirk.FirstLine = d.Offset + e.FirstLine
			}
			d.Quirks = append(d.Quirks, quirk)
		}
		if e.Value.isZero() {
			d.Zeros = append(d.Zeros, slices.Clone(path))
		}
		if IsTemplated(e.Value) {
			d.Templated = append(d.Templated, slices.Clone(path))
		}
		if e.Value.Conditional && !e.Value.Open {
			d.Conditional = append(d.Conditional, slices.Clone(path))
		}
		return true
	})
}

// Origin says in which text a document stands.
type Origin struct {
	File   string
	Source *Text
	// Offset is the number of lines above the document's section.
	Offset int
	// IsTemplate says that the text has template actions between its YAML.
	IsTemplate bool
}

// NewDocument returns the document that has a root, which must be a mapping with a key.
func NewDocument(origin Origin, name string, root *Node) *Document {
	d := &Document{Origin: origin, APIVersion: root.StringAt("apiVersion"), Name: name, root: root, specHash: sync.OnceValue(root.At("spec").Hash)}
	d.survey()
	return d
}

// Root returns the document's tree.
func (d *Document) Root() *Node {
	return d.root
}
