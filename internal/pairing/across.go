package pairing

import (
	"context"
	"path"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/source"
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
	moves, unmoved, added := pairUp(m.departed(), m.arrivals)
	movesIn, added, err := m.movesIntoPaths(ctx, added)
	if err != nil {
		return err
	}
	pairs, deleted := m.explainByOwnFile(unmoved)
	survivors, err := m.pairWithSurvivors(ctx, deleted)
	if err != nil {
		return err
	}
	pairs = append(pairs, survivors...)
	for _, move := range slices.Concat(moves, movesIn) {
		move.LeftTemplates = isInTemplates(move.Old) && !isInTemplates(move.New)
		pairs = append(pairs, move)
	}
	for _, c := range added {
		pairs = append(pairs, Pair{New: c})
	}
	return Reread(ctx, pairs, func(at int, documents Documents) { m.visitor.Pair(pairs[at], documents) })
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
		case d.mayBeUnread:
			m.outcome.Unpaired++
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
	found, err := Search(ctx, m.New, m.New.Manifests(m.Scope.Admits), Names(deleted))
	for _, old := range deleted {
		copies := found.CopiesOf(old)
		pairs = append(pairs, Pair{
			Old: old, New: closest(old, copies), Survivor: len(copies) > 0,
			LeftTemplates: len(copies) > 0 && isInTemplates(old) && !slices.ContainsFunc(copies, isInTemplates),
		})
	}
	return pairs, err
}

func isInTemplates(c *Copy) bool {
	return source.HasSegment(path.Dir(c.File.Path), "templates")
}
