package manifest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Resources returns the objects in a file, those in lists and a kustomization's inline patches
// included. Documents that contain none of the words are not parsed. Without words, all are.
func Resources(data []byte, words ...string) ([]*Resource, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	r := resourceReader{source: newSourceText(text), words: words}
	var found []*Resource
	mayBeTemplate := false
	for _, s := range sectionsWhere(text, r.isWanted) {
		roots, locate := readSection(s.text)
		if locate != nil {
			found = append(found, r.unreadable(s, locate)...)
			mayBeTemplate = mayBeTemplate || strings.Contains(s.text, "{{")
		}
		for _, root := range roots {
			found = append(found, r.resourcesIn(root, s.offset)...)
		}
	}
	if mayBeTemplate {
		if rendered, ok := r.readTemplate(); ok {
			return rendered, nil
		}
	}
	return found, nil
}

type resourceReader struct {
	source *sourceText
	words  []string
}

func (r resourceReader) isWanted(text string) bool {
	return len(r.words) == 0 || slices.ContainsFunc(r.words, func(word string) bool { return strings.Contains(text, word) })
}

// resourcesIn returns the object that root is, or those that it lists.
func (r resourceReader) resourcesIn(root *node, offset int) (found []*Resource) {
	kind := root.stringAt("kind")
	items := root.at("items")
	switch {
	case root.kind == listNode:
		items = root
	case kind == "Template" && root.has("objects"):
		items = root.at("objects")
	case len(patchEntries(root)) > 0 && (kind == "" || strings.HasPrefix(root.stringAt("apiVersion"), "kustomize.config.k8s.io/")):
		return r.inlinePatches(root, offset)
	case items.kind == listNode && (kind == "" || strings.HasSuffix(kind, "List")):
	case root.has("kind") && root.has("apiVersion"):
		literal := func(key string) string {
			if text := root.stringAt(key); !isPlaceholder(text) {
				return text
			}
			return ""
		}
		found = []*Resource{{APIVersion: literal("apiVersion"), Kind: literal("kind"), root: root, offset: offset, source: r.source}}
		if kind == "Kustomization" {
			// Flux's has its patches in the spec.
			found = append(found, r.inlinePatches(root.at("spec"), offset)...)
		}
		return found
	default:
		return nil
	}
	for _, item := range items.entries {
		switch value := item.value; {
		case !value.has("metadata") && !value.has("items"):
			// Lists of references name kinds too, but have no metadata.
		case value.has("kind") || kind == "List" || !strings.HasSuffix(kind, "List"):
			found = append(found, r.resourcesIn(value, offset)...)
		default:
			typed := value.with("kind", strings.TrimSuffix(kind, "List")).with("apiVersion", root.stringAt("apiVersion"))
			found = append(found, r.resourcesIn(typed, offset)...)
		}
	}
	return found
}

var typeLine = regexp.MustCompile(`(?m)(?:^[ \t-]*|[{,][ \t]*)["']?(apiVersion|kind)["']?[ \t]*:[ \t]*["']?([\w./-]*)`)

// unreadable returns an object for each apiVersion and kind that follow each other in a section that cannot be parsed.
func (r resourceReader) unreadable(s section, locate func() Problem) (found []*Resource) {
	problem := locate()
	problem.Line += s.offset
	problem.Source = r.source.line(problem.Line)
	root := &node{kind: mappingNode}
	finish := func() {
		if root.has("kind") {
			found = append(found, &Resource{
				APIVersion: root.stringAt("apiVersion"), Kind: root.stringAt("kind"), Problem: &problem, root: root, offset: s.offset, source: r.source,
			})
		}
		root = &node{kind: mappingNode}
	}
	text := newSourceText(s.text)
	for _, match := range typeLine.FindAllStringSubmatchIndex(s.text, -1) {
		key, value := s.text[match[2]:match[3]], s.text[match[4]:match[5]]
		if root.has(key) {
			finish()
		}
		root.entries = append(root.entries, entry{key: key, value: &node{kind: stringNode, text: value}, line: text.lineAt(match[2])})
	}
	finish()
	return found
}

// readTemplate reads every branch of a template, and keeps of each object what they agree on. It fails if one cannot be read.
func (r resourceReader) readTemplate() (found []*Resource, ok bool) {
	bodies, problem := parseTemplate(r.source.text)
	if problem != nil {
		return nil, false
	}
	index, count, size := map[identity]*Resource{}, 0, 0
	for _, body := range bodies {
		for rendered := range renderings(r.source, body) {
			count, size = count+1, size+len(rendered.text)
			resources, ok := r.readRendering(rendered)
			if !ok || count > maxRenderings || size > maxRenderedSize {
				return nil, false
			}
			for _, resource := range resources {
				id := identity{line: resource.root.child("kind").line, apiVersion: resource.APIVersion}
				if known := index[id]; known != nil {
					known.root = agreement("", known.root, resource.root)
				} else {
					index[id], found = resource, append(found, resource)
				}
			}
		}
	}
	return found, true
}

func (r resourceReader) readRendering(rendered rendering) (found []*Resource, ok bool) {
	for _, s := range sectionsWhere(string(rendered.text), r.isWanted) {
		origins := rendered.origins[s.offset:][:lineCount(s.text)]
		root, locate := readYAML(s.text, origins)
		if locate != nil {
			return nil, false
		}
		if len(root.entries) == 0 {
			continue
		}
		for _, h := range rendered.holesBetween(s.offset, s.offset+len(origins)) {
			markHole(root, h)
		}
		markOutput(root)
		found = append(found, r.resourcesIn(root, 0)...)
	}
	return found, true
}

// KindsNamed is a quick way, without parsing, to learn the kinds that a file's objects may have.
// A kind that is no plain word, such as a placeholder, is "".
func KindsNamed(data []byte) (kinds []string) {
	text, _ := decode(data) // Resources reports it
	for {
		_, rest, found := strings.Cut(text, "kind")
		if !found {
			return kinds
		}
		text = rest
		if value, isKey := strings.CutPrefix(strings.TrimLeft(rest, `"' `), ":"); isKey {
			value = strings.TrimLeft(value, "\"' \t\n")
			kind := value[:len(value)-len(strings.TrimLeftFunc(value, isInKind))]
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind, strings.TrimSuffix(kind, "List"))
			}
		}
	}
}

func isInKind(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-'
}
