// Package crdfile finds the CRDs in the text of a file. It is the only place that decides what is one, for
// plain files, templates and the output of a build alike.
package crdfile

import (
	"fmt"
	"strings"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/memo"
)

// File is what one file holds.
type File struct {
	Path string
	// Documents are the whole CRDs that could be read, in the file's order.
	Documents []*manifest.Document
	Partials  []Partial
	// SpecPatches are the patches, of any form, that alter a CRD's spec.
	SpecPatches []SpecPatch
	// Problems are the places where text that claims to be a CRD cannot be read.
	Problems []manifest.Problem
	// GeneratorInput describes an object in the file from which another tool derives a CRD, or is empty.
	GeneratorInput string
	// HasOtherObjects says that the file has more than one object, as far as a quick look tells.
	HasOtherObjects bool
	// Mentions says that the CRD kind is named somewhere in the text.
	Mentions bool
	// Opaque says why the content cannot be seen at all, or is empty.
	Opaque string
}

// Partial is a document of the CRD kind that is not whole: a patch, a stub or a test's assertion.
type Partial struct {
	Name string
	Line int
	// Source is the text of Line.
	Source string
	// Missing is "names" or "versions" if the document is no patch, but a CRD that is broken for lack of them.
	Missing string
	// Doc is nil for a piece of a template.
	Doc *manifest.Document
	// Reason says what the document is, in words for a list of skipped files.
	Reason string
}

// Parse reads a file. It never fails: problems are in the File.
func Parse(path string, data []byte) *File {
	return Parser{}.Parse(path, data)
}

// Oversized stands for a file that is not read because it is larger than MaxFileSize.
func Oversized(path string) *File {
	return &File{Path: path, Problems: []manifest.Problem{{Line: 1, Message: fmt.Sprintf("the file is over the size limit of %d MiB", manifest.MaxFileSize>>20)}}}
}

// Parser reads related files, such as the two sides of a change and the copies of a CRD, and parses a
// document that they share only once. It is safe for concurrent use. The zero Parser keeps nothing.
type Parser struct {
	sections  *memo.Recent[string, reading]
	templates *memo.Recent[string, contents]
}

// NewParser returns a parser that keeps the last documents, up to a size of their text, and as much of templates.
func NewParser(size int) Parser {
	return Parser{memo.NewRecent[string, reading](size), memo.NewRecent[string, contents](size)}
}

// Parse is like the function Parse.
func (p Parser) Parse(path string, data []byte) *File {
	if len(data) > manifest.MaxFileSize {
		return Oversized(path)
	}
	text, err := manifest.Decode(data)
	if err != nil {
		return &File{Path: path, Problems: []manifest.Problem{{Line: 1, Message: err.Error()}}}
	}
	file := &File{Path: path, Mentions: strings.Contains(text, crd.Kind), Opaque: manifest.Opaque(data)}
	if mayHoldCRD(text) {
		source := manifest.NewText(text)
		file.fill(p.contents(source), source)
		file.HasOtherObjects = strings.Count(text, "\nkind:") > 1
	}
	file.GeneratorInput = generatorInput(text)
	file.findOtherPatches(text)
	return file
}

func (f *File) fill(found contents, source *manifest.Text) {
	for _, problem := range found.problems() {
		problem.Source = source.Line(problem.Line)
		f.Problems = append(f.Problems, problem)
	}
	if line := found.fragment; line > 0 {
		f.Partials = append(f.Partials, Partial{Line: line, Source: source.Line(line), Reason: "a piece of a template, not a whole CRD"})
	}
	for _, o := range found.objects {
		origin := manifest.Origin{File: f.Path, Source: source, Offset: o.offset, IsTemplate: found.isTemplate}
		if !isWhole(o.root) {
			f.Partials = append(f.Partials, partial(manifest.NewDocument(origin, nameOf(o.root), o.root)))
			if altered := mergePatch(o.root); len(altered) > 0 {
				f.addSpecPatch(nameOf(o.root), altered, o.offset+altered[0].Line, source)
			}
			continue
		}
		roots, xrd := []*manifest.Node{o.root}, ""
		if o.root.StringAt("kind") == crd.XRDKind {
			roots, xrd = crd.DeriveFromXRD(o.root), nameOf(o.root)
		}
		for _, root := range roots {
			doc := manifest.NewDocument(origin, nameOf(root), root)
			if xrd != "" {
				doc.XRD, doc.Definition = xrd, manifest.NewDocument(origin, xrd, o.root)
			}
			f.Documents = append(f.Documents, doc)
		}
	}
}

func partial(doc *manifest.Document) Partial {
	line, _ := doc.Locate(manifest.Path{"spec"})
	found := Partial{
		Name:    doc.Name,
		Line:    line,
		Source:  doc.Text(line),
		Missing: missingPart(doc.Root()), Doc: doc,
		Reason: "a patch, not a whole CRD",
	}
	if found.Missing != "" {
		found.Reason = "a CRD without spec." + found.Missing
	}
	if len(doc.Root().At("spec").Entries) == 0 && (doc.Root().Has("spec") || doc.Root().Has("status")) {
		found.Reason = "a stub or a test's assertion, not a whole CRD"
	}
	return found
}
