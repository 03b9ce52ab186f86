package gate

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/manifest"
)

// place is what is remembered of a CRD once its document is let go.
type place struct {
	file *file
	// position is the index among the file's documents.
	position int
	// share is an even part of the file's size.
	share            int64
	name, apiVersion string
	digest           [sha256.Size]byte
	// kind is the custom resource's. It stands in for a name that a template produces.
	kind            string
	isNameTemplated bool
}

func placesIn(f *file, parsed *manifest.File) []*place {
	places := make([]*place, len(parsed.Documents))
	for i, doc := range parsed.Documents {
		value, _ := doc.Value(manifest.Path{"spec", "names", "kind"})
		kind, _ := value.(string)
		places[i] = &place{
			file: f, position: i, share: f.Size / int64(len(places)),
			name: doc.Name, apiVersion: doc.APIVersion, digest: doc.Digest(),
			kind: kind, isNameTemplated: strings.Contains(doc.Name, manifest.Placeholder),
		}
	}
	return places
}

// documentIn returns the place's document from its parsed file. No place has none.
func (p *place) documentIn(parsed *manifest.File) *manifest.Document {
	if p == nil {
		return nil
	}
	return parsed.Documents[p.position]
}

// comparePlaces orders places, which workers collect in any order.
func comparePlaces(a, b *place) int {
	return cmp.Or(strings.Compare(a.file.Path, b.file.Path), cmp.Compare(a.position, b.position))
}

// catalogue finds the copies of a CRD among some places.
type catalogue struct{ byName, byKind map[string][]*place }

func newCatalogue(places []*place) catalogue {
	c := catalogue{byName: map[string][]*place{}, byKind: map[string][]*place{}}
	for _, p := range places {
		c.byName[p.name] = append(c.byName[p.name], p)
		c.byKind[p.kind] = append(c.byKind[p.kind], p)
	}
	return c
}

// of returns the places that have p's name, or its kind where a template produces either name.
func (c catalogue) of(p *place) []*place {
	copies := slices.Clone(c.byName[p.name])
	for _, other := range c.byKind[p.kind] {
		if other.name != p.name && p.kind != "" && (p.isNameTemplated || other.isNameTemplated) {
			copies = append(copies, other)
		}
	}
	return copies
}
