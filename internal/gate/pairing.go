package gate

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/crdgate/crdgate/internal/manifest"
)

// place is what is remembered of a CRD once its document is let go.
type place struct {
	file *file
	// position is the index among the file's documents.
	position         int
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
			file: f, position: i,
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

// pair is one CRD before and after. Either side may be nil.
type pair struct{ old, new *place }

// pairWithinFile pairs the CRDs of a file's two sides, and returns those left on each.
func pairWithinFile(before, after []*place) (pairs []pair, gone, come []*place) {
	pairs, gone, come = pairByName(before, after)
	var byKind []pair
	for _, old := range gone {
		for _, candidate := range come {
			if old.kind == candidate.kind && (old.isNameTemplated || candidate.isNameTemplated) {
				byKind = append(byKind, pair{old, candidate})
			}
		}
	}
	more, gone, come := pairClosest(byKind, gone, come)
	return append(pairs, more...), gone, come
}

// pairByName pairs CRDs of the same name, and returns those left on each side.
func pairByName(before, after []*place) (pairs []pair, gone, come []*place) {
	named := byName(after)
	var candidates []pair
	for _, old := range before {
		for _, candidate := range named[old.name] {
			candidates = append(candidates, pair{old, candidate})
		}
	}
	return pairClosest(candidates, before, after)
}

// pairClosest takes the closest candidates first, and each place once.
func pairClosest(candidates []pair, before, after []*place) (pairs []pair, gone, come []*place) {
	distances := make(map[pair]distance, len(candidates))
	for _, candidate := range candidates {
		distances[candidate] = distanceBetween(candidate.old, candidate.new)
	}
	slices.SortStableFunc(candidates, func(a, b pair) int { return distances[a].compare(distances[b]) })

	taken := map[*place]bool{}
	for _, candidate := range candidates {
		if !taken[candidate.old] && !taken[candidate.new] {
			taken[candidate.old], taken[candidate.new] = true, true
			pairs = append(pairs, candidate)
		}
	}
	isTaken := func(p *place) bool { return taken[p] }
	return pairs, slices.DeleteFunc(slices.Clone(before), isTaken), slices.DeleteFunc(slices.Clone(after), isTaken)
}

// closest returns the copy that is most like p, or nil if there is none.
func closest(p *place, copies []*place) *place {
	if len(copies) == 0 {
		return nil
	}
	return slices.MinFunc(copies, func(a, b *place) int { return distanceBetween(p, a).compare(distanceBetween(p, b)) })
}

// distance ranks how unlike two copies are, weightiest measure first.
type distance [4]int

func (d distance) compare(other distance) int {
	return slices.Compare(d[:], other[:])
}

func distanceBetween(a, b *place) distance {
	return distance{
		oneIf(a.digest != b.digest),
		oneIf(a.apiVersion != b.apiVersion),
		-sharedSegments(a.file.Path, b.file.Path),
		levenshtein.ComputeDistance(a.file.Path, b.file.Path),
	}
}

// sharedSegments counts wherever they stand, so that standard/ finds standard/ when the folders above it change.
func sharedSegments(a, b string) int {
	shared := 0
	for segment := range strings.SplitSeq(a, "/") {
		shared += oneIf(hasSegment(b, segment))
	}
	return shared
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func byName(places []*place) map[string][]*place {
	named := map[string][]*place{}
	for _, p := range places {
		named[p.name] = append(named[p.name], p)
	}
	return named
}

// comparePlaces orders places, which workers collect in any order.
func comparePlaces(a, b *place) int {
	return cmp.Or(strings.Compare(a.file.Path, b.file.Path), cmp.Compare(a.position, b.position))
}
