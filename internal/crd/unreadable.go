package crd

import (
	"slices"

	"github.com/crdgate/crdgate/internal/manifest"
)

// Unreadable returns the parts of the document whose content is not known.
func (c *CRD) Unreadable() []manifest.Path {
	paths := slices.Clone(c.Doc.Templated)
	for _, malformed := range c.Malformed {
		paths = append(paths, malformed.Path)
	}
	return paths
}

// BearsOnObjects reports whether a part of the document has a say in which objects are accepted, and how they are stored.
func (c *CRD) BearsOnObjects(path manifest.Path) bool {
	if node := c.FieldsAt(path)[0].Node; node != nil {
		return len(path) == len(node) || !slices.Contains([]string{"description", "title", "example", "externalDocs"}, path[len(node)])
	}
	return Within(path, manifest.Path{"spec"}) && !Within(path, manifest.Path{"spec", "conversion"})
}

// Obscures reports whether path lies in, or holds, a part whose content is not known.
func (c *CRD) Obscures(path ...string) bool {
	return slices.ContainsFunc(c.Unreadable(), func(hidden manifest.Path) bool {
		return Within(path, hidden) || Within(hidden, path)
	})
}

// Hides reports whether what stands at path cannot be compared. Unlike Obscures, it is false for no
// path, for the entries that a partly templated collection spells out, and for a templated description within.
func (c *CRD) Hides(path manifest.Path) bool {
	liesIn := func(hidden manifest.Path) bool {
		return Within(path, hidden) && (len(path) == len(hidden) || !c.Has(path[:len(hidden)+1]) && !c.isSpeltOut(hidden))
	}
	holds := func(gap manifest.Path) bool { return Within(gap, path) }
	return len(path) > 0 && (slices.ContainsFunc(c.Unreadable(), liesIn) || slices.ContainsFunc(c.Gaps, holds))
}

func (c *CRD) isSpeltOut(templated manifest.Path) bool {
	return slices.ContainsFunc(c.Doc.Conditional, func(path manifest.Path) bool { return slices.Equal(path, templated) })
}
