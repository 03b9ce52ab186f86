package pairing

import (
	"context"
	"errors"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/source"
)

// matchWithinFiles visits the CRDs that are on both sides of a changed path, and indexes the others.
func (m *matcher) matchWithinFiles(ctx context.Context, changes []source.Change) error {
	if err := m.Prefetch(ctx, changes); err != nil {
		return err
	}
	matchAll := func(batch []source.Change, mayHaveMoved func(*Copy) bool) error {
		return parallel.Each(ctx, batch, func(ctx context.Context, c source.Change) error {
			defer m.advance()
			return m.matchFile(ctx, c, mayHaveMoved)
		})
	}

	// Added files come last, when it is known which CRDs left their files. Any other is new, and is visited at once.
	isAdded := func(c source.Change) bool { return c.Old == nil }
	if err := matchAll(slices.DeleteFunc(slices.Clone(changes), isAdded), func(*Copy) bool { return true }); err != nil {
		return err
	}
	departed := newIndex(m.departed())
	added := slices.DeleteFunc(slices.Clone(changes), func(c source.Change) bool { return !isAdded(c) })
	// With Paths, a CRD may also have come from a file that was not read.
	return matchAll(added, func(c *Copy) bool { return len(departed.copiesOf(c)) > 0 || len(m.Scope.Paths) > 0 })
}

func (m *matcher) advance() {
	m.record(func() {
		if m.filesDone++; m.visitor.Progress != nil {
			m.visitor.Progress(m.filesDone, m.fileCount)
		}
	})
}

func (m *matcher) matchFile(ctx context.Context, c source.Change, mayHaveMoved func(*Copy) bool) error {
	parsed, err := parseChange(ctx, c)
	if panicked, ok := errors.AsType[*parallel.Panic](err); ok {
		m.record(func() { m.outcome.Panics[m.New.Name(c.Path)] = panicked })
		return nil
	}
	if err != nil {
		return err
	}

	pairs, removed, added := pairUp(parsed.oldCopies, parsed.newCopies)
	paired := len(pairs)
	// A bundle changes with any of its CRDs, and the untouched ones are not this change's concern.
	pairs = slices.DeleteFunc(pairs, func(p Pair) bool { return len(parsed.after.Documents) > 1 && p.Old.digest == p.New.digest })
	untouched := paired - len(pairs)
	var arrivals []*Copy
	for _, added := range added {
		switch {
		case parsed.isMended():
			pairs = append(pairs, Pair{New: added, OldProblem: &parsed.before.Problems[0]})
		case mayHaveMoved(added):
			arrivals = append(arrivals, added)
		default:
			pairs = append(pairs, Pair{New: added})
		}
	}

	m.record(func() {
		m.outcome.Unpaired += untouched
		m.arrivals = append(m.arrivals, arrivals...)
		m.departures = append(m.departures, parsed.departures(removed)...)
		m.outcome.Unreadable = append(m.outcome.Unreadable, m.unreadable(parsed, len(removed) > 0)...)
		if reason := parsed.skipReason(); reason != "" {
			m.outcome.Skipped = append(m.outcome.Skipped, finding.Skipped{File: parsed.name(), Reason: reason})
		}
	})
	return parallel.Each(ctx, pairs, func(_ context.Context, p Pair) error {
		m.visitor.Pair(p, Documents{Old: p.Old.documentIn(parsed.before), New: p.New.documentIn(parsed.after)})
		return nil
	})
}

// unreadable returns the parts of the file that cannot be read.
func (m *matcher) unreadable(c parsedChange, lostCRDs bool) (parts []Unreadable) {
	holdsNothing := len(c.after.Documents) == 0 && len(c.after.Problems) == 0
	if c.isMended() && holdsNothing && !hasContent(m.New, c.Old) {
		return []Unreadable{{File: c.Old.Name(), Problem: c.before.Problems[0], OnOldSide: true}}
	}
	for _, problem := range c.after.Problems {
		isMoved := c.Old == nil && hasContent(m.Old, c.New)
		isNoWorse := !lostCRDs && len(c.before.Problems) >= len(c.after.Problems)
		parts = append(parts, Unreadable{File: c.New.Name(), Problem: problem, Preexisting: isMoved || isNoWorse})
	}
	return parts
}
