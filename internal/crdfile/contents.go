package crdfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/build/helm/template"
	"github.com/crdgate/crdgate/internal/manifest"
)

// contents is the outcome of reading a whole text, plain or as a template.
type contents struct {
	objects []object
	// failures say, when asked, why text that claims to be a CRD cannot be read.
	failures   []func() manifest.Problem
	isTemplate bool
	// fragment is the line that names the kind, if the text is only a piece of a template.
	fragment int
}

// object is a document of the CRD kind, whole or not.
type object struct {
	root *manifest.Node
	// offset is the number of lines above its section.
	offset int
}

func failed(problem manifest.Problem) contents {
	return contents{failures: []func() manifest.Problem{func() manifest.Problem { return problem }}}
}

func (c contents) problems() []manifest.Problem {
	var problems []manifest.Problem
	for _, locate := range c.failures {
		problems = append(problems, locate())
	}
	return problems
}

func (p Parser) contents(source *manifest.Text) contents {
	sections := manifest.SectionsWhere(source.Text, mayHoldCRD)
	if conflict := manifest.ConflictProblem(source.Text); conflict != nil {
		if slices.ContainsFunc(sections, func(s manifest.Section) bool { return claim(s.Text) > 0 }) {
			return failed(*conflict)
		}
	}
	var plain contents
	mayBeTemplate := false
	var aliases manifest.Aliases
	for _, s := range sections {
		s = withoutLeadingComments(s)
		read := p.read(s)
		if problem := aliases.Add(s, read.crds); problem != nil {
			return failed(*problem)
		}
		if read.locate != nil && claim(s.Text) == 0 {
			continue
		}
		plain.add(read, s.Offset)
		mayBeTemplate = mayBeTemplate || read.showsTemplate
	}
	if mayBeTemplate {
		return p.templates.Get(source.Text, len(source.Text), func() contents { return asTemplate(source, plain).withinLimits(source) })
	}
	return plain
}

// withinLimits is for the documents of a template, which are read in another way.
func (c contents) withinLimits(source *manifest.Text) contents {
	var aliases manifest.Aliases
	for _, o := range c.objects {
		if problem := aliases.Add(manifest.Section{Text: source.Text, Offset: o.offset}, []*manifest.Node{o.root}); problem != nil {
			return failed(*problem)
		}
	}
	return c
}

func (c *contents) add(read reading, offset int) {
	for _, definition := range read.crds {
		c.objects = append(c.objects, object{root: definition, offset: offset})
	}
	if read.locate != nil {
		c.failures = append(c.failures, func() manifest.Problem {
			problem := read.locate()
			problem.Line += offset
			return problem
		})
	}
}

// reading is what a section holds.
type reading struct {
	crds []*manifest.Node
	// locate says why the section cannot be read. It is nil if it can.
	locate        func() manifest.Problem
	showsTemplate bool
}

// read parses a section, unless the parser has met the same text before.
func (p Parser) read(s manifest.Section) reading {
	return p.sections.Get(s.Text, len(s.Text), func() reading {
		if endsBlock(s.Text) {
			return reading{showsTemplate: true, locate: func() manifest.Problem {
				return manifest.Problem{Line: manifest.LineCount(strings.TrimSpace(s.Text)), Message: "a template's action is not YAML"}
			}}
		}
		roots, locate := manifest.ReadSection(s.Text)
		read := reading{locate: locate}
		for _, root := range roots {
			read.crds = append(read.crds, crdsIn(root)...)
		}
		read.showsTemplate = locate != nil && strings.Contains(s.Text, "{{") || template.Shows(s.Text, read.crds)
		return read
	})
}

var endLine = regexp.MustCompile(`^\{\{-? *end *-?\}\}$`)

// endsBlock reports whether the last line is a template's end. Parsing the text as YAML would fail only there.
func endsBlock(text string) bool {
	text = strings.TrimSpace(text)
	return endLine.MatchString(text[strings.LastIndexByte(text, '\n')+1:])
}

// withoutLeadingComments makes a document that `helm template` wrote the same text as its source.
func withoutLeadingComments(s manifest.Section) manifest.Section {
	for line := range strings.Lines(s.Text) {
		if line[0] != '#' {
			break
		}
		s.Text, s.Offset = s.Text[len(line):], s.Offset+1
	}
	return s
}
