package manifest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"text/template/parse"
)

// variants collects what the renderings of one template hold.
type variants struct {
	crds  []*node
	index map[identity]int
	// seen spares parsing a section again when a choice made no difference to it.
	seen   map[[sha256.Size]byte]bool
	parsed int

	failures []failure
	// isRead holds the file's lines that some rendering could read.
	isRead map[int]bool
}

// identity is the same for one CRD in all renderings. Branches that hold a CRD each give one each.
type identity struct {
	line             int
	apiVersion, name string
}

// failure is a section of a rendering that cannot be read, with the file's lines that it has.
type failure struct {
	locate func() Problem
	lines  []int
}

// readBranches reads every branch of a template, and keeps of each CRD what they agree on.
func readBranches(source *sourceText, bodies []*parse.ListNode) contents {
	v := variants{index: map[identity]int{}, seen: map[[sha256.Size]byte]bool{}, isRead: map[int]bool{}}
	for _, body := range bodies {
		count := 0
		for rendered := range renderings(source, body) {
			if count++; count > maxRenderings || v.parsed > maxRenderedSize {
				return failed(Problem{Line: 1, Message: tooManyBranches})
			}
			for _, s := range splitSections(string(rendered.text)) {
				v.read(s, rendered)
			}
		}
	}
	return v.contents()
}

func (v *variants) read(s section, rendered rendering) {
	origins := rendered.origins[s.offset:][:lineCount(s.text)]
	holes := rendered.holesBetween(s.offset, s.offset+len(origins))
	lines := contentLines(s.text, origins)
	content := fmt.Append([]byte(s.text), lines[0])
	for _, h := range holes {
		content = fmt.Append(content, " ", h.line, h.indent)
	}
	key := sha256.Sum256(content)
	if v.seen[key] {
		return
	}
	v.seen[key] = true
	v.parsed += len(s.text)

	root, locate := readYAML(s.text, origins)
	if locate != nil {
		if claim(s.text) > 0 {
			v.failures = append(v.failures, failure{locate, lines})
		}
		return
	}
	for _, line := range lines {
		v.isRead[line] = true
	}
	if len(root.entries) == 0 {
		return
	}
	for _, h := range holes {
		markHole(root, h)
	}
	markOutput(root)
	for _, crd := range crdsIn(root) {
		v.add(crd)
	}
}

// contentLines returns the origins of the lines that are not blank.
func contentLines(text string, origins []int) (lines []int) {
	row := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, origins[row])
		}
		row++
	}
	return lines
}

func (v *variants) add(crd *node) {
	if crd.at("apiVersion").kind == templatedNode {
		crd = crd.with("apiVersion", apiVersionByShape(crd))
	}
	id := identity{line: crd.child("kind").line, apiVersion: crd.stringAt("apiVersion"), name: nameOf(crd)}
	if i, ok := v.index[id]; ok {
		v.crds[i] = agreement("", v.crds[i], crd)
		return
	}
	v.index[id] = len(v.crds)
	v.crds = append(v.crds, crd)
}

func (v *variants) contents() contents {
	found := contents{isTemplate: true}
	slices.SortStableFunc(v.crds, func(a, b *node) int { return cmp.Compare(a.child("kind").line, b.child("kind").line) })
	for _, crd := range v.crds {
		found.objects = append(found.objects, object{root: crd})
	}
	// Some conditions never hold together, so a failure counts only if no other rendering could read its lines.
	for _, f := range v.failures {
		if slices.ContainsFunc(f.lines, func(line int) bool { return !v.isRead[line] }) {
			found.failures = append(found.failures, f.locate)
			for _, line := range f.lines {
				v.isRead[line] = true
			}
		}
	}
	return found
}
