package manifest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/json"
)

// Document is one whole CRD in a file. It is safe for concurrent use.
type Document struct {
	File, APIVersion, Name string
	// XRD names the Crossplane definition from which the CRD is derived, if there is one.
	XRD    string
	Quirks []Quirk
	// Templated lists the smallest subtrees whose content a template produces or
	// on which its branches disagree. A listed collection keeps its literal
	// entries, and when rendered may have others or be absent.
	Templated []Path
	// Conditional lists those of Templated that may be absent, but can have no other entries.
	Conditional []Path
	// Zeros lists the values that are false, 0, null or empty.
	Zeros []Path
	// Template is the document as it is written, if this one was rendered from it.
	Template *Document
	// OmitsParts says that Template spells out a field or a version which was not rendered.
	OmitsParts bool

	root *node
	json func() []byte
	// offset is the number of lines above the document's section.
	offset int
	source *sourceText
	// inTemplate says that the source has template actions between its YAML.
	inTemplate bool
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

// IsFromTemplate reports whether the document's file has to be rendered before it can be applied.
func (d *Document) IsFromTemplate() bool {
	return d.inTemplate
}

// JSON returns the document as kubectl would send it, without what a template produces.
// All callers get the same bytes, and must not change them.
func (d *Document) JSON() []byte {
	return d.json()
}

// Digest is equal for documents that differ at most in layout and comments.
func (d *Document) Digest() [sha256.Size]byte {
	content := fmt.Appendf(nil, "%x%q%q", sha256.Sum256(d.JSON()), d.Templated, d.Conditional)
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
	found := d.root.at(path...)
	if len(d.root.trail(path)) < len(path) || found.kind == templatedNode {
		return nil, false
	}
	var value any
	err := json.Unmarshal(found.json(), &value)
	return value, err == nil
}

// Locate returns the line of the key or list item at path, or else that of its
// nearest existing ancestor. What an alias or a merge key brings in is at its
// anchor. The empty path is the document's first line of content.
func (d *Document) Locate(path Path) (line int, exact bool) {
	trail := d.root.trail(path)
	if len(trail) == 0 {
		return d.offset + d.root.entries[0].line, len(path) == 0
	}
	return d.offset + trail[len(trail)-1].line, len(trail) == len(path)
}

// Text returns a line of the document's file, without its line end.
func (d *Document) Text(line int) string {
	return d.source.line(line)
}

// survey fills in Quirks, Templated, Conditional and Zeros.
func (d *Document) survey() {
	// An alias repeats its anchor's quirks, which are mended in one place.
	type place struct{ line, column int }
	reported := map[place]bool{}
	d.root.walk(nil, func(path Path, e *entry) bool {
		if at := (place{e.line, e.column}); e.quirk != "" && !reported[at] {
			reported[at] = true
			quirk := Quirk{Path: slices.Clone(path), Line: d.offset + e.line, Message: e.quirk}
			if e.firstLine > 0 && e.firstLine != e.line {
				quirk.FirstLine = d.offset + e.firstLine
			}
			d.Quirks = append(d.Quirks, quirk)
		}
		if e.value.isZero() {
			d.Zeros = append(d.Zeros, slices.Clone(path))
		}
		if isTemplated(e.value) {
			d.Templated = append(d.Templated, slices.Clone(path))
		}
		if e.value.conditional && !e.value.open {
			d.Conditional = append(d.Conditional, slices.Clone(path))
		}
		return true
	})
}
