// Package fix mends CRD files by editing their text, so that every other byte stays as it is.
package fix

import (
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// Removal returns the edit that deletes the entry at path, or nil when whole lines cannot do it.
func Removal(doc *manifest.Document, path manifest.Path) *finding.Edit {
	for _, candidate := range []manifest.Path{withEmptiedParent(doc, path), path} {
		if first, last, ok := doc.Span(candidate); ok {
			return &finding.Edit{First: first, Last: last}
		}
	}
	return nil
}

// withEmptiedParent returns the path of the annotations or finalizers when path is all that they hold.
func withEmptiedParent(doc *manifest.Document, path manifest.Path) manifest.Path {
	const depthOfAnnotation = 3
	if len(path) != depthOfAnnotation {
		return path
	}
	parent := path[:len(path)-1]
	value, _ := doc.Value(parent)
	mapping, _ := value.(map[string]any)
	list, _ := value.([]any)
	templated := slices.ContainsFunc(doc.Templated, func(t manifest.Path) bool { return hasPrefix(t, parent) })
	if _, exists := doc.Value(path); exists && len(mapping)+len(list) == 1 && !templated {
		return parent
	}
	return path
}

func hasPrefix(path, prefix manifest.Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
