package pairing

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
)

// departure is a CRD that is no longer in its file.
type departure struct {
	*Copy
	// mayBeUnread says that it may still be there, in a part that cannot be read.
	mayBeUnread bool
	remnant     *Remnant
}

func (m *matcher) departed() []*Copy {
	copies := make([]*Copy, len(m.departures))
	for i, d := range m.departures {
		copies[i] = d.Copy
	}
	return copies
}

// matchAcrossFiles settles the CRDs that have no partner in their own file: moves, copies, deletions and new ones.
func (m *matcher) matchAcrossFiles(ctx context.Context) error {
	slices.SortFunc(m.departures, func(a, b departure) int { return compareCopies(a.Copy, b.Copy) })
	slices.SortFunc(m.arrivals, compareCopies)
	moves, unmoved, added, err := m.pairMoves(ctx)
	if err != nil {
		return err
	}
	copied, unmoved, err := m.pairWithOriginals(ctx, added, unmoved)
	if err != nil {
		return err
	}
	madePartial, deleted := m.explainByOwnFile(unmoved)
	survivors, err := m.pairWithSurvivors(ctx, deleted)
	if err != nil {
		return err
	}
	pairs := slices.Concat(moves, copied, madePartial, survivors)
	return Reread(ctx, pairs, func(at int, documents Documents) { m.visitor.Pair(pairs[at], documents) })
}

// pairMoves pairs departures with arrivals, and returns what is left of each.
// A fixture pairs only with a fixture, so that it cannot take the place of a real CRD.
func (m *matcher) pairMoves(ctx context.Context) (moves []Pair, unmoved, added []*Copy, err error) {
	newReleases, arrivals, err := m.separateNewReleases(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	isFixture := func(c *Copy) bool { return c.isFixture }
	departures, candidates := groupBy(m.departed(), isFixture), groupBy(arrivals, isFixture)
	for _, areFixtures := range []bool{false, true} {
		pairs, removed, others := pairUp(departures[areFixtures], candidates[areFixtures])
		moves, unmoved, added = append(moves, pairs...), append(unmoved, removed...), append(added, others...)
	}
	movesIn, added, err := m.movesIntoPaths(ctx, added)
	return append(moves, movesIn...), unmoved, append(added, newReleases...), err
}

// movesIntoPaths pairs arrivals with the CRDs of files that were deleted outside Paths.
func (m *matcher) movesIntoPaths(ctx context.Context, arrivals []*Copy) (moves []Pair, added []*Copy, err error) {
	deleted := m.Old.Manifests(func(name string) bool {
		return m.New.Manifest(name) == nil && m.Scope.Admits(name) && !m.Scope.IsAskedFor(name)
	})
	found, err := Search(ctx, m.Old, deleted, Names(arrivals))
	if err != nil {
		return nil, nil, err
	}
	moves, _, added = pairUp(found.Copies, arrivals)
	return moves, added, nil
}

// explainByOwnFile deals with the departures that became partial or unreadable, and returns the others.
func (m *matcher) explainByOwnFile(unmoved []*Copy) (madePartial []Pair, deleted []*Copy) {
	isUnmoved := map[*Copy]bool{}
	for _, c := range unmoved {
		isUnmoved[c] = true
	}
	for _, d := range m.departures {
		switch {
		case !isUnmoved[d.Copy]:
		case d.remnant != nil:
			madePartial = append(madePartial, Pair{Old: d.Copy, Remnant: d.remnant})
			m.outcome.Skipped = slices.DeleteFunc(m.outcome.Skipped, func(s finding.Skipped) bool { return s.File == d.remnant.File })
			m.outcome.Patches = slices.DeleteFunc(m.outcome.Patches, func(p Patch) bool { return p.File == d.remnant.File && p.Name == d.remnant.Name })
		case d.mayBeUnread:
			m.outcome.Unpaired = append(m.outcome.Unpaired, d.Copy)
		default:
			deleted = append(deleted, d.Copy)
		}
	}
	return madePartial, deleted
}

// pairWithSurvivors pairs each deleted CRD with its closest copy in the new tree, if any.
func (m *matcher) pairWithSurvivors(ctx context.Context, deleted []*Copy) (pairs []Pair, err error) {
	if len(deleted) == 0 {
		return nil, nil
	}
	if err := m.New.FollowLinks(ctx); err != nil {
		return nil, err
	}
	found, err := m.find(ctx, m.New, m.Admitted(m.New), deleted)
	inHead := newIndex(found)
	for _, copies := range groupByCRD(deleted) {
		left := inHead.copiesOf(copies[0])
		survivors := closestStandIns(copies, left)
		for _, old := range copies {
			pair := Pair{Old: old, New: survivors[old]}
			if pair.New != nil {
				pair.Survivor = true
			} else if len(left) > 0 {
				pair.Fixture = left[0]
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, err
}
