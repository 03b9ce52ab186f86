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
	removal := planRemoval(before, false)
	if len(removal.after.docs) < len(before.docs) {
		removal = planRemoval(before, true)
	}
	if len(removal.done) == 0 {
		return before, nil, removal.left
	}
	for i, doc := range before.docs {
		if len(removal.after.docs) != len(before.docs) || !differsOnlyBy(doc, removal.after.docs[i], removal.paths[i]) {
			return before, nil, append(removal.left, obstacle(doc, nil, "remove the server-side fields by hand: deleting their text would change other values"))
		}
	}
	return removal.after, removal.done, removal.left
}

// plannedRemoval is a text without its server-side fields, not yet checked against the original.
type plannedRemoval struct {
	after *text
	// paths holds what was removed from each document.
	paths [][]manifest.Path
	done  []string
	left  []Obstacle
}

// planRemoval can keep the status, by which alone a dump without a kind is known to be a CRD.
func planRemoval(before *text, keepStatus bool) plannedRemoval {
	plan := plannedRemoval{after: before, paths: make([][]manifest.Path, len(before.docs))}
	var splices []splice
	inBrackets := flowRemovals{}
	for i, doc := range before.docs {
		tryRemove := func(path manifest.Path, name string) bool {
			if edit := Removal(doc, path); edit != nil {
				splices = append(splices, splice{start: before.lineStart(edit.First), end: before.lineStart(edit.Last + 1)})
			} else if !inBrackets.add(before.flowEntries(doc, path)) {
				return false
			}
			plan.paths[i], plan.done = append(plan.paths[i], path), append(plan.done, name)
			return true
		}
		for _, field := range crd.ServerFields(doc) {
			if keepStatus && field.Name == "status" {
				plan.left = append(plan.left, obstacle(doc, field.Path, "add apiVersion and kind, then remove status: nothing else shows that this is a CRD"))
			} else if !tryRemove(field.Path, field.Name) {
				plan.left = append(plan.left, obstacle(doc, field.Path, "remove %s by hand: %s", field.Name, whyEntangled(doc, field.Path)))
			}
		}
		// A zero value does no harm on a cluster, so one that cannot be removed needs no person.
		for _, zero := range crd.DroppedZeroValues(doc) {
			tryRemove(zero, "the zero value of "+zero[len(zero)-1])
		}
	}
	if len(plan.done) > 0 {
		plan.after = before.edited(append(splices, inBrackets.splices(before)...))
	}
	return plan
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
