package manifest

import "slices"

// contents is the outcome of reading a whole text, plain or as a template.
type contents struct {
	objects []object
	// failures say, when asked, why text that claims to be a CRD cannot be read.
	failures   []func() Problem
	isTemplate bool
	// fragment is the line that names the kind, if the text is only a piece of a template.
	fragment int
}

// object is a document of the CRD kind, whole or not.
type object struct {
	root *node
	// offset is the number of lines above its section.
	offset int
}

func failed(problem Problem) contents {
	return contents{failures: []func() Problem{func() Problem { return problem }}}
}

func (c contents) problems() []Problem {
	var problems []Problem
	for _, locate := range c.failures {
		problems = append(problems, locate())
	}
	return problems
}

func (p *Parser) contents(source *sourceText) contents {
	sections := splitSections(source.text)
	if conflict := conflictProblem(source.text); conflict != nil {
		if slices.ContainsFunc(sections, func(s section) bool { return claim(s.text) > 0 }) {
			return failed(*conflict)
		}
	}
	var plain contents
	mayBeTemplate := false
	for _, s := range sections {
		read := p.read(s)
		if read.locate != nil && claim(s.text) == 0 {
			continue
		}
		plain.add(read, s.offset)
		mayBeTemplate = mayBeTemplate || read.showsTemplate
	}
	if mayBeTemplate {
		return asTemplate(source, plain)
	}
	return plain
}

func (c *contents) add(read reading, offset int) {
	for _, crd := range read.crds {
		c.objects = append(c.objects, object{root: crd, offset: offset})
	}
	if read.locate != nil {
		c.failures = append(c.failures, func() Problem {
			problem := read.locate()
			problem.Line += offset
			return problem
		})
	}
}
