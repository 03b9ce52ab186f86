package gate

import (
	"context"
	"path"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/rules"
)

// departure is a CRD that is no longer in its file.
type departure struct {
	*place
	// obscured says that it may still be there, in a part that cannot be read.
	obscured bool
	// madePartial is the finding if a patch or a stub has taken its place.
	madePartial *finding.Finding
}

func (r *run) departed() []*place {
	places := make([]*place, len(r.departures))
	for i, d := range r.departures {
		places[i] = d.place
	}
	return places
}

// checkLeftovers settles the CRDs that have no partner in their own file: moves, copies, deletions and new ones.
func (r *run) checkLeftovers(ctx context.Context) error {
	slices.SortFunc(r.departures, func(a, b departure) int { return comparePlaces(a.place, b.place) })
	slices.SortFunc(r.arrivals, comparePlaces)
	moves, unmoved, come := pairUp(r.departed(), r.arrivals)
	movesIn, come, err := r.movesIntoPaths(ctx, come)
	if err != nil {
		return err
	}
	pending, leftChart, err := r.pairWithSurvivors(ctx, r.settleInPlace(unmoved))
	if err != nil {
		return err
	}
	for _, move := range slices.Concat(moves, movesIn) {
		pending = append(pending, &comparison{pair: move})
		leftChart[move.old] = isInTemplates(move.old) && !isInTemplates(move.new)
	}
	for _, p := range come {
		pending = append(pending, &comparison{pair: pair{new: p}})
	}

	r.comparisons = append(r.comparisons, pending...)
	return reread(ctx, pending, func(c *comparison, before, after *manifest.Document) {
		r.compare(c, before, after)
		if leftChart[c.old] {
			r.record(func() { r.result.Findings = append(r.result.Findings, leftTemplates(c, before, after)) })
		}
	})
}

// movesIntoPaths pairs arrivals with the CRDs of files that were deleted outside Paths.
func (r *run) movesIntoPaths(ctx context.Context, arrivals []*place) (moves []pair, come []*place, err error) {
	deleted := r.old.filesWhere(func(name string) bool {
		return r.new.files[name] == nil && r.scope.admits(name) && !r.scope.isAskedFor(name)
	})
	found, err := r.old.search(ctx, deleted, arrivals)
	if err != nil {
		return nil, nil, err
	}
	moves, _, come = pairUp(found.places, arrivals)
	return moves, come, nil
}

// settleInPlace deals with the departures that their own file explains, and returns the others.
func (r *run) settleInPlace(unmoved []*place) (gone []*place) {
	isUnmoved := map[*place]bool{}
	for _, p := range unmoved {
		isUnmoved[p] = true
	}
	for _, d := range r.departures {
		switch {
		case !isUnmoved[d.place]:
		case d.madePartial != nil:
			r.comparisons = append(r.comparisons, &comparison{pair: pair{old: d.place}, findings: []finding.Finding{*d.madePartial}})
			r.result.Skipped = slices.DeleteFunc(r.result.Skipped, func(s finding.Skipped) bool { return s.File == d.madePartial.New.File })
		case d.obscured:
			r.result.CRDs++
		default:
			gone = append(gone, d.place)
		}
	}
	return gone
}

// pairWithSurvivors pairs each CRD that is gone with its closest copy in the
// new tree, if any. It also says which were the last copy in a chart's templates.
func (r *run) pairWithSurvivors(ctx context.Context, gone []*place) (pairs []*comparison, leftChart map[*place]bool, err error) {
	leftChart = map[*place]bool{}
	if len(gone) == 0 {
		return nil, leftChart, nil
	}
	if err := r.new.followLinks(ctx, r.old); err != nil {
		return nil, nil, err
	}
	found, err := r.new.search(ctx, r.new.filesWhere(r.scope.admits), gone)
	for _, p := range gone {
		copies := found.copies.of(p)
		pairs = append(pairs, &comparison{pair: pair{old: p, new: closest(p, copies)}, survivor: len(copies) > 0})
		leftChart[p] = len(copies) > 0 && isInTemplates(p) && !slices.ContainsFunc(copies, isInTemplates)
	}
	return pairs, leftChart, err
}

func isInTemplates(p *place) bool {
	return hasSegment(path.Dir(p.file.Path), "templates")
}

func leftTemplates(c *comparison, before, after *manifest.Document) finding.Finding {
	if c.survivor {
		return rules.DeletedFromTemplates(before, after)
	}
	return rules.MovedOutOfTemplates(before, after)
}
