package gate

import (
	"cmp"
	"context"
	"slices"
)

func (r *run) checkChangedFiles(ctx context.Context) error {
	changes, err := r.changesToCheck(ctx)
	if err != nil {
		return err
	}
	if err := r.announce(ctx, changes); err != nil {
		return err
	}
	checkAll := func(batch []change, mayHaveMoved func(*place) bool) error {
		return each(ctx, batch, func(ctx context.Context, c change) error {
			defer r.advance(len(changes))
			return r.checkFile(ctx, c, mayHaveMoved)
		})
	}

	// Added files come last, when it is known which CRDs left their files. Any other is new, and is checked at once.
	isAdded := func(c change) bool { return c.old == nil }
	if err := checkAll(slices.DeleteFunc(slices.Clone(changes), isAdded), func(*place) bool { return true }); err != nil {
		return err
	}
	departed := newCatalogue(r.departed())
	added := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !isAdded(c) })
	// With Paths, a CRD may also have come from a file that was not read.
	return checkAll(added, func(p *place) bool { return len(departed.of(p)) > 0 || len(r.Paths) > 0 })
}

func (r *run) advance(total int) {
	r.record(func() {
		if r.filesDone++; r.Progress != nil {
			r.Progress(r.filesDone, total)
		}
	})
}

// checkFile checks the CRDs that are on both sides of a changed path, and indexes the others.
func (r *run) checkFile(ctx context.Context, c change, mayHaveMoved func(*place) bool) error {
	parsed, err := c.parse(ctx)
	if failure, ok := asFailure(err, c.path); ok {
		r.record(func() { r.result.Findings = append(r.result.Findings, failure) })
		return nil
	}
	if err != nil {
		return err
	}

	pairs, gone, come := pairUp(parsed.oldPlaces, parsed.newPlaces)
	var comparisons []*comparison
	var arrivals []*place
	for _, p := range pairs {
		// A bundle changes with any of its CRDs, and the untouched ones are not this change's concern.
		if len(parsed.after.Documents) == 1 || p.old.digest != p.new.digest {
			comparisons = append(comparisons, &comparison{pair: p})
		}
	}
	untouched := len(pairs) - len(comparisons)
	for _, p := range come {
		switch {
		case parsed.isMended():
			comparisons = append(comparisons, &comparison{pair: pair{new: p}, oldProblem: &parsed.before.Problems[0]})
		case mayHaveMoved(p):
			arrivals = append(arrivals, p)
		default:
			comparisons = append(comparisons, &comparison{pair: pair{new: p}})
		}
	}

	r.record(func() {
		r.result.CRDs += untouched
		r.comparisons = append(r.comparisons, comparisons...)
		r.arrivals = append(r.arrivals, arrivals...)
		r.departures = append(r.departures, parsed.departures(gone)...)
		r.result.Findings = append(r.result.Findings, r.unreadable(parsed, len(gone) > 0)...)
		if reason := parsed.skipReason(); reason != "" {
			r.skip(cmp.Or(c.new, c.old).Path, reason)
		}
	})
	return each(ctx, comparisons, func(_ context.Context, c *comparison) error {
		r.compare(c, c.old.documentIn(parsed.before), c.new.documentIn(parsed.after))
		return nil
	})
}
