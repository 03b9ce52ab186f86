package manifest

import (
	"slices"
	"sync"
)

// OnlyVersion returns the document with one of its versions alone, served and stored under the name as.
// It is nil if the document has no such version.
func (d *Document) OnlyVersion(name, as string) *Document {
	top := entry{value: d.root}
	spec := top.get("spec")
	versions := spec.get("versions").edited(listNode, func(items []entry) []entry {
		items = slices.DeleteFunc(items, func(item entry) bool { return item.value.stringAt("name") != name })
		for i, item := range items {
			items[i] = item.without("deprecated").without("deprecationWarning").add(`{served: true, storage: true}`).put(item.get("name").holding(text(as)))
		}
		return items
	})
	// v1beta1 can name its only version without a list.
	switch short := spec.get("version"); {
	case len(versions.value.entries) > 0:
		spec = spec.without("version").put(versions)
	case short.value.text == name:
		spec = spec.put(short.holding(text(as)))
	default:
		return nil
	}
	root := top.without("status").put(spec.without("conversion")).value
	narrowed := &Document{
		File: d.File, APIVersion: d.APIVersion, Name: d.Name, XRD: d.XRD,
		root: root, json: sync.OnceValue(root.json), offset: d.offset, source: d.source, inTemplate: d.inTemplate,
	}
	narrowed.survey()
	return narrowed
}
