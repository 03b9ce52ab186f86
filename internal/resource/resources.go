package resource

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/crdgate/crdgate/internal/build/helm/template"
	"github.com/crdgate/crdgate/internal/manifest"
)

// Parse returns the objects in a file, those in lists
// included. Documents that contain none of the words are not parsed. Without words, all are.
func Parse(data []byte, words ...string) ([]*Resource, error) {
	text, err := manifest.Decode(data)
	if err != nil {
		return nil, err
	}
	r := resourceReader{source: manifest.NewText(text), words: words}
	var found []*Resource
	mayBeTemplate := false
	var aliases manifest.Aliases
	for _, s := range manifest.SectionsWhere(text, r.isWanted) {
		roots, locate := manifest.ReadSection(s.Text)
		if problem := aliases.Add(s, roots); problem != nil {
			roots, locate = nil, func() manifest.Problem { return manifest.Problem{Line: 1, Message: problem.Message} }
		}
		if locate != nil {
			found = append(found, r.unreadable(s, locate)...)
			mayBeTemplate = mayBeTemplate || strings.Contains(s.Text, "{{")
		}
		for _, root := range roots {
			found = append(found, r.resourcesIn(root, s.Offset)...)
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
	source *manifest.Text
	words  []string
}

func (r resourceReader) isWanted(text string) bool {
	return len(r.words) == 0 || slices.ContainsFunc(r.words, func(word string) bool { return strings.Contains(text, word) })
}

// resourcesIn returns the object that root is, or those that it lists.
func (r resourceReader) resourcesIn(root *manifest.Node, offset int) (found []*Resource) {
	kind := root.StringAt("kind")
	items := root.At("items")
	switch {
	case root.Kind == manifest.ListNode:
		items = root
	case kind == "Template" && root.Has("objects"):
		items = root.At("objects")
	case items.Kind == manifest.ListNode && (kind == "" || strings.HasSuffix(kind, "List")):
	case root.Has("kind") && root.Has("apiVersion"):
		literal := func(key string) string {
			if text := root.StringAt(key); !isPlaceholder(text) {
				return text
			}
			return ""
		}
		return []*Resource{{APIVersion: literal("apiVersion"), Kind: literal("kind"), root: root, offset: offset, source: r.source}}
	default:
		return nil
	}
	for _, item := range items.Entries {
		switch value := item.Value; {
		case !value.Has("metadata") && !value.Has("items"):
			// Lists of references name kinds too, but have no metadata.
		case value.Has("kind") || kind == "List" || !strings.HasSuffix(kind, "List"):
			found = append(found, r.resourcesIn(value, offset)...)
		default:
			typed := value.With("kind", strings.TrimSuffix(kind, "List")).With("apiVersion", root.StringAt("apiVersion"))
			found = append(found, r.resourcesIn(typed, offset)...)
		}
	}
	return found
}

var typeLine = regexp.MustCompile(`(?m)(?:^[ \t-]*|[{,][ \t]*)["']?(apiVersion|kind)["']?[ \t]*:[ \t]*["']?([\w./-]*)`)

// unreadable returns an object for each apiVersion and kind that follow each other in a section that cannot be parsed.
func (r resourceReader) unreadable(s manifest.Section, locate func() manifest.Problem) (found []*Resource) {
	problem := locate()
	problem.Line += s.Offset
	problem.Source = r.source.Line(problem.Line)
	root := &manifest.Node{Kind: manifest.MappingNode}
	finish := func() {
		if root.Has("kind") {
			found = append(found, &Resource{
				APIVersion: root.StringAt("apiVersion"), Kind: root.StringAt("kind"), Problem: &problem, root: root, offset: s.Offset, source: r.source,
			})
		}
		root = &manifest.Node{Kind: manifest.MappingNode}
	}
	text := manifest.NewText(s.Text)
	for _, match := range typeLine.FindAllStringSubmatchIndex(s.Text, -1) {
		key, value := s.Text[match[2]:match[3]], s.Text[match[4]:match[5]]
		if root.Has(key) {
			finish()
		}
		root.Entries = append(root.Entries, manifest.Entry{Key: key, Value: &manifest.Node{Kind: manifest.StringNode, Text: value}, Line: text.LineAt(match[2])})
	}
	finish()
	return found
}

// KindsNamed is a quick way, without parsing, to learn the kinds that a file's objects may have.
// A kind that is no plain word, such as a placeholder, is "".
func KindsNamed(data []byte) (kinds []string) {
	text := manifest.Searchable(data)
	for {
		_, rest, found := strings.Cut(text, "kind")
		if !found {
			return kinds
		}
		text = rest
		if value, isKey := strings.CutPrefix(strings.TrimLeft(rest, `"' `), ":"); isKey {
			value = strings.TrimLeft(value, "\"' \t\r\n")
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

// readTemplate reads every branch of a template, and keeps of each object what they agree on. It fails if one cannot be read.
func (r resourceReader) readTemplate() (found []*Resource, ok bool) {
	parsed, problem := template.Parse(r.source)
	if problem != nil {
		return nil, false
	}
	type identity struct {
		line       int
		apiVersion string
	}
	index := map[identity]*Resource{}
	failures, overLimit := parsed.ReadBranches(r.isWanted, r.isWanted, func(root *manifest.Node) {
		for _, resource := range r.resourcesIn(root, 0) {
			id := identity{line: resource.root.Entries[0].Line, apiVersion: resource.APIVersion}
			if kind := resource.root.Child("kind"); kind != nil {
				id.line = kind.Line
			}
			if known := index[id]; known != nil {
				known.root = template.Agreement(known.root, resource.root)
			} else {
				index[id], found = resource, append(found, resource)
			}
		}
	})
	return found, failures == nil && overLimit == nil
}
