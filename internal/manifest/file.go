// Package manifest finds the CRDs in a YAML or JSON file, reads them as kubectl
// would, and knows the line of each value. It reads Helm templates without
// running them.
package manifest

import (
	"strings"
	"sync"
)

// File is what one file holds.
type File struct {
	Path string
	// Documents are the whole CRDs that could be read, in the file's order.
	Documents []*Document
	Partials  []Partial
	// SpecPatches are the patches, of any form, that alter a CRD's spec.
	SpecPatches []SpecPatch
	// Problems are the places where text that claims to be a CRD cannot be read.
	Problems []Problem
	// Mentions says that the CRD kind is named somewhere in the text.
	Mentions bool
	// IsLFSPointer says that the text only stands for content which Git LFS keeps elsewhere.
	IsLFSPointer bool
}

// Partial is a document of the CRD kind that is not whole: a patch, a stub or a test's assertion.
type Partial struct {
	Name string
	Line int
	// Source is the text of Line.
	Source string
	// Webhook says that it sets the conversion strategy to Webhook.
	Webhook bool
	// Missing is "names" or "versions" if the document is no patch, but a CRD that is broken for lack of them.
	Missing string
	// Doc is nil for a piece of a template.
	Doc *Document
	// Reason says what the document is, in words for a list of skipped files.
	Reason string
}

// Problem is why a part of a file cannot be read.
type Problem struct {
	Line int
	// Source is the text of Line.
	Source  string
	Message string
}

// Parse reads a file. It never fails: problems are in the File.
func Parse(path string, data []byte) *File {
	return new(Parser).Parse(path, data)
}

// Oversized stands for a file that is not read because it is larger than MaxFileSize.
func Oversized(path string) *File {
	return &File{Path: path, Problems: []Problem{{Line: 1, Message: tooLarge}}}
}

// Parser reads related files, such as the two sides of a change, and parses a
// document that they share only once. It keeps all that it has parsed. The zero
// Parser is ready, and safe for concurrent use.
type Parser struct {
	readings sync.Map
}

// Parse is like the function Parse.
func (p *Parser) Parse(path string, data []byte) *File {
	if len(data) > MaxFileSize {
		return Oversized(path)
	}
	text, err := decode(data)
	if err != nil {
		return &File{Path: path, Problems: []Problem{{Line: 1, Message: err.Error()}}}
	}
	file := &File{Path: path, Mentions: strings.Contains(text, crdKind), IsLFSPointer: strings.HasPrefix(text, lfsPointerStart)}
	if mayHoldCRD(text) {
		source := newSourceText(text)
		file.fill(p.contents(source), source)
	}
	file.findOtherPatches(text)
	return file
}

func (f *File) fill(found contents, source *sourceText) {
	for _, problem := range found.problems() {
		problem.Source = source.line(problem.Line)
		f.Problems = append(f.Problems, problem)
	}
	if line := found.fragment; line > 0 {
		f.Partials = append(f.Partials, Partial{Line: line, Source: source.line(line), Reason: "a piece of a template, not a whole CRD"})
	}
	for _, o := range found.objects {
		document := func(root *node) *Document {
			return &Document{
				File:       f.Path,
				APIVersion: root.stringAt("apiVersion"),
				Name:       nameOf(root),
				root:       root,
				json:       sync.OnceValue(root.json),
				offset:     o.offset,
				source:     source,
				inTemplate: found.isTemplate,
			}
		}
		if !isWhole(o.root) {
			f.Partials = append(f.Partials, partial(document(o.root)))
			if altered := mergePatch(o.root); len(altered) > 0 {
				f.addSpecPatch(nameOf(o.root), altered, o.offset+altered[0].line, source)
			}
			continue
		}
		roots, xrd := []*node{o.root}, ""
		if o.root.stringAt("kind") == xrdKind {
			roots, xrd = derivedCRDs(o.root), nameOf(o.root)
		}
		for _, root := range roots {
			doc := document(root)
			doc.XRD = xrd
			doc.survey()
			f.Documents = append(f.Documents, doc)
		}
	}
}

func partial(doc *Document) Partial {
	line, _ := doc.Locate(Path{"spec"})
	found := Partial{
		Name:    doc.Name,
		Line:    line,
		Source:  doc.Text(line),
		Webhook: doc.root.stringAt("spec", "conversion", "strategy") == "Webhook" || doc.root.at("spec", "conversion").holds(isTemplated),
		Missing: missingPart(doc.root), Doc: doc,
		Reason: "a patch, not a whole CRD",
	}
	if found.Missing != "" {
		found.Reason = "a CRD without spec." + found.Missing
	}
	if len(doc.root.at("spec").entries) == 0 && (doc.root.has("spec") || doc.root.has("status")) {
		found.Reason = "a stub or a test's assertion, not a whole CRD"
	}
	return found
}
