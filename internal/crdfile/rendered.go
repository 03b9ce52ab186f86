package crdfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
)

// WithRendering returns the file with the CRDs that Helm rendered from it in
// place of those that were read from it. They keep the file's own lines: a
// value that the file does not spell out is on the line of its nearest parent that it does.
func (f *File) WithRendering(data []byte, rendered []string) *File {
	text, _ := manifest.Decode(data)
	source := manifest.NewText(text)
	result := &File{Path: f.Path}
	replaced := map[*manifest.Document]bool{}
	wasUnseen := len(f.Documents) == 0
	for _, document := range rendered {
		output := parseRendered(f.Path, document)
		for _, partial := range output.Partials {
			// The template only looked whole.
			for _, doc := range f.Documents {
				replaced[doc] = replaced[doc] || doc.Name == partial.Name
			}
			partial.Line = lineOfUnseen(source, partial.Name)
			partial.Source = source.Line(partial.Line)
			result.Partials = append(result.Partials, partial)
		}
		for _, doc := range output.Documents {
			written := f.templateOf(doc)
			replaced[written], wasUnseen = true, wasUnseen || written == nil
			result.Documents = append(result.Documents, placedIn(source, doc, written))
		}
	}
	for _, doc := range f.Documents {
		if !replaced[doc] && !isGeneric(doc) {
			result.Documents = append(result.Documents, doc)
		}
	}
	// What could not be read without values is the CRD that has now been rendered.
	if !wasUnseen {
		result.Problems, result.Partials, result.SpecPatches = f.Problems, append(result.Partials, f.Partials...), f.SpecPatches
	}
	return result
}

// parseRendered reads text in which braces are only text.
func parseRendered(path, text string) *File {
	text, _ = manifest.Decode([]byte(text))
	var found contents
	found.add(Parser{}.read(manifest.Section{Text: text}), 0)
	file := &File{Path: path}
	file.fill(found, manifest.NewText(text))
	return file
}

// templateOf returns the document from which a CRD was rendered, or nil.
func (f *File) templateOf(rendered *manifest.Document) *manifest.Document {
	kind := rendered.Root().StringAt("spec", "names", "kind")
	hasName := func(doc *manifest.Document) bool { return doc.Name == rendered.Name }
	for _, matches := range []func(*manifest.Document) bool{
		func(doc *manifest.Document) bool { return hasName(doc) && doc.APIVersion == rendered.APIVersion },
		hasName,
		func(doc *manifest.Document) bool {
			return strings.Contains(doc.Name, manifest.Placeholder) && doc.Root().StringAt("spec", "names", "kind") == kind
		},
		isGeneric,
	} {
		if at := slices.IndexFunc(f.Documents, matches); at >= 0 {
			return f.Documents[at]
		}
	}
	return nil
}

// isGeneric reports whether a template produces all of a CRD's names, so that it may stand for any number of CRDs.
func isGeneric(d *manifest.Document) bool {
	return strings.Contains(d.Name, manifest.Placeholder) && d.Root().StringAt("spec", "names", "kind") == ""
}

// placedIn returns a rendered document with the lines of its template, which may be nil.
func placedIn(source *manifest.Text, d, written *manifest.Document) *manifest.Document {
	origin, lines, line := manifest.Origin{File: d.File, Source: source, IsTemplate: true}, manifest.Null, 0
	if written == nil {
		line = lineOfUnseen(source, d.Name)
	} else {
		origin.Offset, lines, line = written.Offset, written.Root(), written.Root().Entries[0].Line
	}
	root, omitsParts := manifest.Place(d.Root(), lines, line)
	placed := manifest.NewDocument(origin, d.Name, root)
	placed.XRD, placed.Template, placed.OmitsParts = d.XRD, written, omitsParts
	if d.Definition != nil {
		placed.Definition = placedIn(source, d.Definition, cmp.Or(written, &manifest.Document{}).Definition)
	}
	return placed
}

var printingAction = regexp.MustCompile(`\{\{.*\b(include|template|tpl|toYaml|Files)\b`)

// lineOfUnseen returns the likeliest line for a CRD that cannot be read from the text.
func lineOfUnseen(source *manifest.Text, name string) int {
	for _, word := range []string{name, "kind: " + crd.Kind} {
		if at := strings.Index(source.Text, word); at >= 0 {
			return source.LineAt(at)
		}
	}
	if match := printingAction.FindStringIndex(source.Text); match != nil {
		return source.LineAt(match[0])
	}
	return 1
}

// WithPatches returns the file with the specs that Kustomize built in place of its own. They keep the file's lines, and a CRD
// that the build drops stays as it is written.
func (f *File) WithPatches(data, built []byte) *File {
	result := *f
	result.Documents = slices.Clone(f.Documents)
	for _, doc := range Parse(f.Path, built).Documents {
		at := slices.IndexFunc(f.Documents, func(own *manifest.Document) bool { return own.Name == doc.Name })
		if at < 0 {
			// A patch has completed or renamed it.
			text, _ := manifest.Decode(data)
			result.Documents = append(result.Documents, placedIn(manifest.NewText(text), doc, nil))
			result.Partials = slices.DeleteFunc(slices.Clone(result.Partials), func(p Partial) bool { return p.Name == doc.Name })
			continue
		}
		written := f.Documents[at]
		patched, omitsParts := written.WithNode("spec", doc.Root().At("spec"))
		patched.Zeros = slices.DeleteFunc(slices.Clone(written.Zeros), func(zero manifest.Path) bool { return len(patched.Root().Trail(zero)) < len(zero) })
		if written.Definition != nil {
			patched.Definition, _ = written.Definition.WithNode("spec", doc.Definition.Root().At("spec"))
		}
		// The file's own schemas are compared too where the build leaves parts out, but never without the build's webhook.
		patched.Template, patched.OmitsParts = written, omitsParts
		if conversion := doc.Root().At("spec").Child("conversion"); conversion != nil && omitsParts {
			patched.Template, _ = written.WithNode("spec", manifest.Entry{Value: written.Root().At("spec")}.Put(*conversion).Value)
		}
		result.Documents[at] = patched
	}
	return &result
}
