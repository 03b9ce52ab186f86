package manifest

import (
	"strings"
	"sync"
)

// section is the text between two document separators. kubectl splits a file
// before it parses, so no anchor and no syntax error reaches past a section.
type section struct {
	text string
	// offset is the number of lines above the section.
	offset int
}

// splitSections returns the sections that may hold a CRD.
func splitSections(text string) []section {
	var sections []section
	var start, startLine, end, number int
	flush := func() {
		if mayHoldCRD(text[start:end]) {
			sections = append(sections, section{text: text[start:end], offset: startLine})
		}
	}
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, "---"); ok {
			content := strings.TrimSpace(rest)
			switch {
			case content == "" || content[0] == '#':
				flush()
				start, startLine = end+len(line), number+1
			case rest[0] == ' ':
				flush()
				start, startLine = end, number
			}
		}
		end += len(line)
		number++
	}
	flush()
	return sections
}

// reading is what a section holds, or why it cannot be read.
type reading struct {
	roots   []*node
	problem *Problem
}

// read parses a section, unless the parser has met the same text before.
func (p *Parser) read(s section) reading {
	once, _ := p.readings.LoadOrStore(s.text, sync.OnceValue(func() reading { return readSection(s.text) }))
	return once.(func() reading)()
}

// readSection tries JSON and then YAML, as kubectl does.
func readSection(text string) reading {
	var asJSON reading
	if looksLikeJSON(text) {
		if asJSON.roots, asJSON.problem = readJSON(text); asJSON.problem == nil {
			return asJSON
		}
	}
	root, problem := readYAML(text)
	switch {
	case problem == nil:
		return reading{roots: []*node{root}}
	case asJSON.problem != nil && asJSON.problem.Line > 1:
		return asJSON
	default:
		return reading{problem: problem}
	}
}
