package pairing

import (
	"context"
	"errors"
	"slices"

	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// matchedFile is what is left to do or to say about a changed file, once the CRDs that it has on both sides are compared.
type matchedFile struct {
	*fileChange
	// departures are the CRDs that left the file, arrivals those that are new in it, and untouched the old ones that stay as they are.
	departures          []departure
	arrivals, untouched []*entry
	gaps
}

// departure is a CRD that is no longer in its file.
type departure struct {
	*entry
	// mayBeUnread says that it may still be there, in a part that cannot be read.
	mayBeUnread bool
	// remnant is the patch or the stub that has taken its place, if any.
	remnant finding.Location
}

// matchWithinFiles visits the CRDs that are on both sides of a changed file.
func (m *matcher) matchWithinFiles(ctx context.Context, changes []*fileChange) ([]matchedFile, error) {
	var sources []*source.File
	for _, c := range changes {
		sources = append(sources, c.old.Source(), c.new.Source())
	}
	if err := source.Prefetch(ctx, sources); err != nil {
		return nil, err
	}
	var oldSize, newSize int64
	for _, c := range changes {
		oldSize, newSize = oldSize+c.old.Size(), newSize+c.new.Size()
	}
	inventory.ExpectToRead(m.old, m.new, oldSize, newSize)
	done := 0
	return parallel.Map(ctx, changes, func(ctx context.Context, c *fileChange) (matchedFile, error) {
		matched, err := m.matchFile(ctx, c)
		m.mutex.Lock()
		defer m.mutex.Unlock()
		done++
		if m.progress != nil {
			m.progress(done, len(changes))
		}
		return matched, err
	})
}

// readChange is a change with what each side holds.
type readChange struct {
	*fileChange
	before, after inventory.Contents
}

func (m *matcher) read(ctx context.Context, c *fileChange) (read readChange, err error) {
	read.fileChange = c
	parser := m.new.Parser()
	err = parallel.Both(func() (err error) {
		read.before, err = m.old.Read(ctx, c.old, parser)
		return err
	}, func() (err error) {
		read.after, err = m.new.Read(ctx, c.new, parser)
		return err
	})
	if err == nil {
		markOpaque(read.before.File, read.after.File)
		markOpaque(read.after.File, read.before.File)
	}
	return read, err
}

func (m *matcher) matchFile(ctx context.Context, change *fileChange) (matchedFile, error) {
	matched := matchedFile{fileChange: change}
	c, err := m.read(ctx, change)
	if panicked, ok := errors.AsType[*parallel.Panic](err); ok {
		matched.diagnostics = []finding.Diagnostic{rules.FailedOnFile(change.latest().Name(), panicked)}
		return matched, nil
	}
	if err != nil {
		return matched, err
	}
	paired, removed, added := pairUp(c.before.Entries, c.after.Entries)
	var pairs []Pair
	for _, p := range paired {
		// A bundle changes with any of its CRDs, and the untouched ones are not this change's concern.
		if m.hasPast() && len(c.after.Entries) > 1 && p.Old.Digest == p.New.Digest && c.old.Via == c.new.Via {
			matched.untouched = append(matched.untouched, p.Old)
		} else {
			pairs = append(pairs, p)
		}
	}
	inOwnFile := newIndex(c.before.Entries)
	for _, e := range added {
		// Of two equal names in one file the later wins on apply, whatever has moved there. Two API versions are a template's branches.
		switch twin := closest(e, inOwnFile.copiesOf(e)); {
		case twin != nil && twin.APIVersion == e.APIVersion:
			pairs = append(pairs, pairOf(twin, e, finding.NewCopyBeside))
		case c.isMended():
			pairs = append(pairs, Pair{Sides: inventory.Sides{New: e}, OldProblem: &c.before.Problems[0]})
		case !m.old.Side.Exists() || m.old.IsOnCluster() || len(m.old.Side.Below(".")) == 0 && m.hasPast():
			pairs = append(pairs, pairOf(nil, e, finding.SameCRD))
		default:
			matched.arrivals = append(matched.arrivals, e)
		}
	}
	matched.departures = c.departures(removed)
	if !m.onlyEntersOrLeavesBuild(change) {
		matched.gaps = m.gapsIn(c)
	}
	return matched, parallel.Each(ctx, pairs, func(_ context.Context, p Pair) error {
		return m.visit(p, inventory.Documents{Old: c.before.Document(p.Old), New: c.after.Document(p.New)})
	})
}

// onlyEntersOrLeavesBuild reports whether a file that a build has on one side only is in both trees, and unchanged.
func (m *matcher) onlyEntersOrLeavesBuild(c *fileChange) bool {
	name := c.latest().Path
	before := m.old.Side.Regular(name)
	return m.hasPast() && c.jobs != nil && (c.old == nil || c.new == nil) && before != nil && source.IsSame(before, m.new.Side.Regular(name))
}

// isMended reports whether the change makes a part of the file readable.
func (c readChange) isMended() bool {
	return len(c.before.Problems) > len(c.after.Problems)
}

func (c readChange) departures(removed []*entry) []departure {
	departures := make([]departure, len(removed))
	for i, old := range removed {
		departures[i] = departure{entry: old, mayBeUnread: len(c.after.Problems) > 0}
		isRemnant := func(partial crdfile.Partial) bool { return partial.Name == old.Name || partial.Name == "" }
		if at := slices.IndexFunc(c.after.Partials, isRemnant); at >= 0 && !slices.ContainsFunc(c.before.Partials, isRemnant) {
			departures[i].remnant = finding.Location{File: c.new.Name(), Line: c.after.Partials[at].Line, Text: c.after.Partials[at].Source}
		}
	}
	return departures
}

// markOpaque makes an opaque file an unreadable one if the other side has CRDs, which are then neither new nor deleted.
func markOpaque(file, otherSide *crdfile.File) {
	if file.Opaque != "" && len(otherSide.Documents) > 0 {
		file.Problems = []manifest.Problem{{Line: 1, Message: "the file is " + file.Opaque}}
	}
}
