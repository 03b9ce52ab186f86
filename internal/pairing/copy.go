package pairing

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/source"
)

// Copy is one occurrence of a CRD in a file: enough to pair it and to read it again, without its document.
type Copy struct {
	File *source.File
	// Index is the position among the file's documents.
	Index int
	Name  string

	// size is an even share of the file's.
	size       int64
	apiVersion string
	digest     [sha256.Size]byte
	// kind is the custom resource's. It stands in for a name that a template produces.
	kind            string
	isNameTemplated bool
}

func copiesIn(f *source.File, parsed *manifest.File) []*Copy {
	copies := make([]*Copy, len(parsed.Documents))
	for i, doc := range parsed.Documents {
		value, _ := doc.Value(manifest.Path{"spec", "names", "kind"})
		kind, _ := value.(string)
		copies[i] = &Copy{
			File: f, Index: i, Name: doc.Name,
			size: f.Size() / int64(len(copies)), apiVersion: doc.APIVersion, digest: doc.Digest(),
			kind: kind, isNameTemplated: strings.Contains(doc.Name, manifest.Placeholder),
		}
	}
	return copies
}

// documentIn returns the copy's document from its parsed file, or nil for a nil copy.
func (c *Copy) documentIn(parsed *manifest.File) *manifest.Document {
	if c == nil {
		return nil
	}
	return parsed.Documents[c.Index]
}

// compareCopies orders copies, which workers collect in any order.
func compareCopies(a, b *Copy) int {
	return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
}

// index finds the copies of one CRD among those of many.
type index struct{ byName, byKind map[string][]*Copy }

func newIndex(copies []*Copy) index {
	x := index{byName: map[string][]*Copy{}, byKind: map[string][]*Copy{}}
	for _, c := range copies {
		x.byName[c.Name] = append(x.byName[c.Name], c)
		x.byKind[c.kind] = append(x.byKind[c.kind], c)
	}
	return x
}

// copiesOf returns the copies that have c's name, or its kind where a template produces either name.
func (x index) copiesOf(c *Copy) []*Copy {
	copies := slices.Clone(x.byName[c.Name])
	for _, other := range x.byKind[c.kind] {
		if other.Name != c.Name && c.kind != "" && (c.isNameTemplated || other.isNameTemplated) {
			copies = append(copies, other)
		}
	}
	return copies
}
