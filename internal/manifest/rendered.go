package manifest

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// WithRendering returns the file with the CRDs that Helm rendered from it in
// place of those that were read from it. They keep the file's own lines: a
// value that the file does not spell out is on the line of its nearest parent that it does.
func (f *File) WithRendering(data []byte, rendered []string) *File {
	text, _ := decode(data)
	source := newSourceText(text)
	result := &File{Path: f.Path}
	replaced := map[*Document]bool{}
	wasUnseen := len(f.Documents) == 0
	for _, document := range rendered {
		output := parseRendered(f.Path, document)
		for _, partial := range output.Partials {
			// The template only looked whole.
			for _, doc := range f.Documents {
				replaced[doc] = replaced[doc] || doc.Name == partial.Name
			}
			partial.Line = lineOfUnseen(source, partial.Name)
			partial.Source = source.line(partial.Line)
			result.Partials = append(result.Partials, partial)
		}
		for _, doc := range output.Documents {
			template := f.templateOf(doc)
			replaced[template], wasUnseen = true, wasUnseen || template == nil
			result.Documents = append(result.Documents, doc.placedIn(source, template))
		}
	}
	for _, doc := range f.Documents {
		if !replaced[doc] && !doc.isGeneric() {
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
	text, _ = decode([]byte(text))
	var found contents
	found.add(new(Parser).read(section{text: text}), 0)
	file := &File{Path: path}
	file.fill(found, newSourceText(text))
	return file
}

// templateOf returns the document from which a CRD was rendered, or nil.
func (f *File) templateOf(rendered *Document) *Document {
	kind := rendered.root.stringAt("spec", "names", "kind")
	hasName := func(doc *Document) bool { return doc.Name == rendered.Name }
	for _, matches := range []func(*Document) bool{
		func(doc *Document) bool { return hasName(doc) && doc.APIVersion == rendered.APIVersion },
		hasName,
		func(doc *Document) bool {
			return strings.Contains(doc.Name, Placeholder) && doc.root.stringAt("spec", "names", "kind") == kind
		},
		(*Document).isGeneric,
	} {
		if at := slices.IndexFunc(f.Documents, matches); at >= 0 {
			return f.Documents[at]
		}
	}
	return nil
}

// isGeneric reports whether a template produces all of a CRD's names, so that it may stand for any number of CRDs.
func (d *Document) isGeneric() bool {
	return strings.Contains(d.Name, Placeholder) && d.root.stringAt("spec", "names", "kind") == ""
}

// placedIn returns a rendered document with the lines of its template, which may be nil.
func (d *Document) placedIn(source *sourceText, template *Document) *Document {
	placed := &Document{File: d.File, APIVersion: d.APIVersion, Name: d.Name, XRD: d.XRD, source: source, inTemplate: true}
	var p placer
	if template == nil {
		placed.root = p.place(d.root, null, lineOfUnseen(source, d.Name))
	} else {
		placed.offset = template.offset
		placed.root = p.place(d.root, template.root, template.root.entries[0].line)
	}
	placed.Template, placed.OmitsParts = template, p.hasOmitted
	placed.json = sync.OnceValue(placed.root.json)
	placed.survey()
	return placed
}

var printingAction = regexp.MustCompile(`\{\{.*\b(include|template|tpl|toYaml|Files)\b`)

// lineOfUnseen returns the likeliest line for a CRD that cannot be read from the text.
func lineOfUnseen(source *sourceText, name string) int {
	for _, word := range []string{name, "kind: " + crdKind} {
		if at := strings.Index(source.text, word); at >= 0 {
			return source.lineAt(at)
		}
	}
	if match := printingAction.FindStringIndex(source.text); match != nil {
		return source.lineAt(match[0])
	}
	return 1
}

// placer copies a rendered value with the positions of its template.
type placer struct {
	// hasOmitted says that the template spells out a field or version which was not rendered.
	hasOmitted bool
}

func (p *placer) place(rendered, template *node, line int) *node {
	placed := rendered.clone()
	placed.anchored = template.anchored
	used := make([]bool, len(template.entries))
	for i := range placed.entries {
		e := &placed.entries[i]
		origin := entry{value: null, line: line}
		if at := writtenAt(rendered, i, template); at >= 0 {
			origin, used[at] = template.entries[at], true
		}
		e.line, e.firstLine, e.column, e.until = origin.line, origin.firstLine, origin.column, origin.until
		if isTemplated(origin.value) {
			e.until = 0
		}
		e.value = p.place(e.value, origin.value, origin.line)
	}
	for at, e := range template.entries {
		p.hasOmitted = p.hasOmitted || !used[at] && e.value.conditional
	}
	return placed
}

// writtenAt returns the index of the template's entry for one of a rendered collection, or -1.
func writtenAt(rendered *node, i int, template *node) int {
	e := rendered.entries[i]
	switch {
	case rendered.kind != template.kind:
		return -1
	case rendered.kind == mappingNode:
		if i < len(template.entries) && template.entries[i].key == e.key {
			return i
		}
		return slices.IndexFunc(template.entries, func(other entry) bool { return other.key == e.key })
	case !template.open && len(template.entries) == len(rendered.entries):
		return i
	}
	// Items come and go with the template's branches, so they are known by their text or name.
	identity := func(n *node) string { return n.text + n.stringAt("name") + n.stringAt("rule") }
	return slices.IndexFunc(template.entries, func(other entry) bool { return identity(other.value) == identity(e.value) })
}
