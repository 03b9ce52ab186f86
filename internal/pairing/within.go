package pairing

import (
	"context"
	"errors"
	"slices"

	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/source"
)

// matchWithinFiles visits the CRDs that are on both sides of a changed path, and indexes the others.
func (m *matcher) matchWithinFiles(ctx context.Context, changes []source.Change) error {
	if err := m.Prefetch(ctx, changes); err != nil {
		return err
	}
	m.room = roomToRetain(changes)
	return parallel.Each(ctx, changes, func(ctx context.Context, c source.Change) error {
		defer m.advance()
		return m.matchFile(ctx, c)
	})
}

func (m *matcher) advance() {
	m.record(func() {
		if m.filesDone++; m.visitor.Progress != nil {
			m.visitor.Progress(m.filesDone, m.fileCount)
		}
	})
}

func (m *matcher) matchFile(ctx context.Context, c source.Change) error {
	parsed, err := parseChange(ctx, c)
	if panicked, ok := errors.AsType[*parallel.Panic](err); ok {
		m.record(func() { m.outcome.Panics[m.New.Name(c.Path)] = panicked })
		return nil
	}
	if err != nil {
		return err
	}

	m.remember(c.Old, parsed.before, parsed.oldCopies)
	m.remember(c.New, parsed.after, parsed.newCopies)
	pairs, removed, added := pairUp(parsed.oldCopies, parsed.newCopies)
	// A bundle changes with any of its CRDs, and the untouched ones are not this change's concern.
	var untouched, arrivals []*Copy
	pairs = slices.DeleteFunc(pairs, func(p Pair) bool {
		isUntouched := len(parsed.after.Documents) > 1 && p.Old.digest == p.New.digest
		if isUntouched {
			untouched = append(untouched, p.Old)
		}
		return isUntouched
	})
	inOwnFile := newIndex(parsed.oldCopies)
	for _, c := range added {
		// Of two equal names in one file the later wins on apply, whatever has moved there. Two API versions are a template's branches.
		switch twin := closest(c, inOwnFile.copiesOf(c)); {
		case twin != nil && twin.apiVersion == c.apiVersion:
			pairs = append(pairs, Pair{Old: twin, New: c, NewCopy: true})
		case parsed.isMended():
			pairs = append(pairs, Pair{New: c, OldProblem: &parsed.before.Problems[0]})
		case m.Old.HasManifests():
			arrivals = append(arrivals, c)
		default:
			pairs = append(pairs, Pair{New: c})
		}
	}

	if partials := parsed.partialsThatWereNotWhole(); len(partials) > 0 && m.visitor.Partials != nil {
		m.visitor.Partials(parsed.before.Partials, partials)
	}
	unreadable := m.unreadable(parsed)
	m.record(func() {
		m.arrivals = append(m.arrivals, arrivals...)
		m.departures = append(m.departures, parsed.departures(removed)...)
		m.outcome.Unpaired = append(m.outcome.Unpaired, untouched...)
		m.outcome.Unreadable = append(m.outcome.Unreadable, unreadable...)
		if m.HasOldSide() {
			m.outcome.Patches = append(m.outcome.Patches, parsed.specPatches()...)
		}
		if reason := parsed.skipReason(); reason != "" {
			m.skip(parsed.name(), reason)
		}
	})
	return parallel.Each(ctx, pairs, func(_ context.Context, p Pair) error {
		m.visitor.Pair(p, Documents{Old: p.Old.documentIn(parsed.before), New: p.New.documentIn(parsed.after)})
		return nil
	})
}

// unreadable returns the parts of the file that cannot be read.
func (m *matcher) unreadable(c parsedChange) (parts []Unreadable) {
	holdsNothing := len(c.after.Documents) == 0 && len(c.after.Problems) == 0
	if c.isMended() && holdsNothing && !hasMoved(c.Old, m.Old, m.New) {
		return []Unreadable{{File: c.Old.Name(), Problem: c.before.Problems[0], OnOldSide: true}}
	}
	onlyMoved := len(c.after.Problems) > 0 && hasMoved(c.New, m.New, m.Old)
	for _, problem := range c.after.Problems {
		parts = append(parts, Unreadable{File: c.New.Name(), Problem: problem, Preexisting: onlyMoved})
	}
	return parts
}
