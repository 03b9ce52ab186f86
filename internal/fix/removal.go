package fix

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// Removal returns the edit that deletes the entry at path, or nil when whole lines cannot do it.
func Removal(doc *manifest.Document, path manifest.Path) *finding.Edit {
	first, last, ok := doc.Span(path)
	if !ok {
		return nil
	}
	return &finding.Edit{First: first, Last: last}
}

// removeServerFields removes those that it can, and names the others.
func removeServerFields(before *text) (after *text, done []string, left []Obstacle) {
	var splices []splice
	doomed := flowRemovals{}
	removed := make([][]manifest.Path, len(before.docs))
	for i, doc := range before.docs {
		for _, field := range crd.ServerFields(doc) {
			if edit := Removal(doc, field.Path); edit != nil {
				splices = append(splices, splice{start: before.lineStart(edit.First), end: before.lineStart(edit.Last + 1)})
			} else if !doomed.add(before.flowEntries(doc, field.Path)) {
				left = append(left, obstacle(doc, field.Path, "remove %s by hand: %s", field.Name, whyEntangled(doc, field.Path)))
				continue
			}
			removed[i] = append(removed[i], field.Path)
			done = append(done, "removed "+field.Name)
		}
	}
	if len(done) == 0 {
		return before, nil, left
	}
	after = before.edited(append(splices, doomed.splices(before)...))
	for i, doc := range before.docs {
		if len(after.docs) != len(before.docs) || !differsOnlyBy(doc, after.docs[i], removed[i]) {
			return before, nil, append(left, obstacle(doc, nil, "remove the server-side fields by hand: deleting their text would change other values"))
		}
	}
	return after, done, left
}

func whyEntangled(doc *manifest.Document, path manifest.Path) string {
	if slices.ContainsFunc(doc.Templated, func(t manifest.Path) bool { return crd.Within(t, path) }) {
		return "a template produces part of it"
	}
	return "its text is shared with an anchor, an alias, a duplicate key, a list item's dash or a template action"
}

// differsOnlyBy reports whether after is before without the removed paths.
func differsOnlyBy(before, after *manifest.Document, removed []manifest.Path) bool {
	was, _ := before.Value(nil)
	is, _ := after.Value(nil)
	return reflect.DeepEqual(without(was, nil, removed), is)
}

// without returns the JSON value at path, less the removed paths.
func without(value any, path manifest.Path, removed []manifest.Path) any {
	if !slices.ContainsFunc(removed, func(r manifest.Path) bool { return crd.Within(r, path) }) {
		return value
	}
	stays := func(child manifest.Path) bool {
		return !slices.ContainsFunc(removed, func(r manifest.Path) bool { return slices.Equal(r, child) })
	}
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, child := range value {
			if at := crd.Join(path, key); stays(at) {
				kept[key] = without(child, at, removed)
			}
		}
		return kept
	case []any:
		kept := []any{}
		for i, item := range value {
			if at := crd.Join(path, strconv.Itoa(i)); stays(at) {
				kept = append(kept, without(item, at, removed))
			}
		}
		return kept
	}
	return value
}
