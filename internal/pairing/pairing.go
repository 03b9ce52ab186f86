// Package pairing decides which old CRD goes with which new one, and says what became of every changed file.
//
// Each changed file is read with its old side, the CRDs that are in both are
// handed to the caller, and the documents are let go. What is left unpaired is
// kept as a small Copy and read again once its partner is known. Unchanged files
// are read only to answer a question that a pair depends on.
package pairing

import (
	"context"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/source"
)

// Visitor is told what Match finds while it works.
type Visitor struct {
	// Pair gets each pair while its documents are in memory. It is called concurrently.
	Pair func(Pair, Documents)
	// Progress is told how many of the changed files are done, one call at a time. It may be nil.
	Progress func(done, total int)
}

// Outcome is what Match has to say besides the pairs. Its lists are in no particular order.
type Outcome struct {
	// Unpaired counts the CRDs of changed files that are in no pair: the
	// untouched ones of a bundle, and those that an unreadable part may hide.
	Unpaired   int
	Unreadable []Unreadable
	// Panics holds the crashes in reading a file, by its name in a report.
	Panics  map[string]*parallel.Panic
	Skipped []finding.Skipped
	Notes   []string
}

// Unreadable is a part of a changed file that cannot be read.
type Unreadable struct {
	// File is the name in a report.
	File    string
	Problem manifest.Problem
	// OnOldSide says that the part is gone, and with it perhaps a CRD.
	OnOldSide bool
	// Preexisting says that the change is not to blame for it.
	Preexisting bool
}

// Match pairs the CRDs of the changed files that are in scope.
// An error means that it could not do so, as when a file cannot be fetched.
func Match(ctx context.Context, diff *source.Diff, visitor Visitor) (Outcome, error) {
	selection, err := diff.SelectManifests(ctx)
	if err != nil {
		return Outcome{}, err
	}
	m := &matcher{Diff: diff, visitor: visitor, fileCount: len(selection.Changes)}
	m.outcome = Outcome{Panics: map[string]*parallel.Panic{}, Skipped: selection.Skipped, Notes: selection.Notes}
	if err := m.matchWithinFiles(ctx, selection.Changes); err != nil {
		return Outcome{}, err
	}
	err = m.matchAcrossFiles(ctx)
	return m.outcome, err
}

// matcher is the state of one Match.
type matcher struct {
	*source.Diff
	visitor   Visitor
	fileCount int

	// mutex guards the rest while files are worked on in parallel.
	mutex   sync.Mutex
	outcome Outcome
	// departures are CRDs that left their file, and arrivals those that are new in theirs.
	departures []departure
	arrivals   []*Copy
	filesDone  int
}

// record runs an update of the state that workers share.
func (m *matcher) record(update func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	update()
}

// hasContent reports whether a side has a manifest with the file's content, which shows that the file only moved.
func hasContent(side *source.Snapshot, f *source.File) bool {
	return slices.ContainsFunc(side.Manifests(func(string) bool { return true }), func(other *source.File) bool { return other.Hash() == f.Hash() })
}
