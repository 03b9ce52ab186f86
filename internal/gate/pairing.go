package gate

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// pair is one CRD before and after. Either side may be nil.
type pair struct{ old, new *place }

// pairUp pairs the copies of each CRD, and returns those left on each side.
func pairUp(before, after []*place) (pairs []pair, gone, come []*place) {
	copies := newCatalogue(after)
	var candidates []pair
	for _, old := range before {
		for _, candidate := range copies.of(old) {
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
type distance [5]int

func (d distance) compare(other distance) int {
	return slices.Compare(d[:], other[:])
}

func distanceBetween(a, b *place) distance {
	return distance{
		oneIf(a.name != b.name),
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
