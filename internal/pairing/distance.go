package pairing

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/crdgate/crdgate/internal/source"
)

// pairUp pairs the copies of each CRD, the closest first, and returns those left on each side.
func pairUp(before, after []*Copy) (pairs []Pair, removed, added []*Copy) {
	type candidate struct {
		old, new *Copy
		distance distance
	}
	copies := newIndex(after)
	var candidates []candidate
	for _, old := range before {
		for _, other := range copies.copiesOf(old) {
			candidates = append(candidates, candidate{old, other, distanceBetween(old, other)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.distance.compare(b.distance) })

	taken := map[*Copy]bool{}
	for _, c := range candidates {
		if !taken[c.old] && !taken[c.new] {
			taken[c.old], taken[c.new] = true, true
			pairs = append(pairs, Pair{Old: c.old, New: c.new})
		}
	}
	isTaken := func(c *Copy) bool { return taken[c] }
	return pairs, slices.DeleteFunc(slices.Clone(before), isTaken), slices.DeleteFunc(slices.Clone(after), isTaken)
}

// closest returns the copy that is most like c, or nil if there is none.
func closest(c *Copy, copies []*Copy) *Copy {
	if len(copies) == 0 {
		return nil
	}
	return slices.MinFunc(copies, func(a, b *Copy) int { return distanceBetween(c, a).compare(distanceBetween(c, b)) })
}

// distance ranks how unlike two copies are, weightiest measure first.
type distance [5]int

func (d distance) compare(other distance) int {
	return slices.Compare(d[:], other[:])
}

func distanceBetween(a, b *Copy) distance {
	return distance{
		oneIf(a.Name != b.Name),
		oneIf(a.digest != b.digest),
		oneIf(a.apiVersion != b.apiVersion),
		-sharedSegments(a.File.Path, b.File.Path),
		levenshtein.ComputeDistance(a.File.Path, b.File.Path),
	}
}

// sharedSegments counts wherever they stand, so that standard/ finds standard/ when the folders above it change.
func sharedSegments(a, b string) int {
	shared := 0
	for segment := range strings.SplitSeq(a, "/") {
		shared += oneIf(source.HasSegment(b, segment))
	}
	return shared
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
