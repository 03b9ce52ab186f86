package inventory

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/source"
)

// Wanted is a quick test of whether a text may hold what a search is for.
type Wanted func(data []byte) bool

// CopiesOf wants the other copies of some CRDs. It is nil if there is none to look for.
func CopiesOf(entries []*Entry) Wanted {
	var names []string
	for _, e := range entries {
		names = append(names, e.Name)
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); names == nil {
		return nil
	}
	return func(data []byte) bool { return crdfile.MayHold(data, names) }
}

// InGroups wants the CRDs of some API groups.
func InGroups(groups []string) Wanted {
	return func(data []byte) bool { return crdfile.MayHoldGroup(data, groups) }
}

// Query says what a search is for.
type Query struct {
	// Where limits the search to the files that a build reaches by some paths. If it is nil, those are all that the scope admits.
	Where  func(path string) bool
	Wanted Wanted
	// Unpatched says that the CRDs will do as they are before patches, which spares building untouched kustomizations.
	Unpatched bool
}

// Found is the result of a search.
type Found struct {
	// Entries are sorted by path, and may include CRDs that were not looked for.
	Entries []*Entry
	// Unreadable are the files that may hold a wanted CRD in a part that cannot be read.
	Unreadable []*build.File
	// Unseen holds the paths of those, and of the opaque files and the targets whose tool did not run.
	Unseen map[string]bool
	// Builds are the targets of tools, with what each installs.
	Builds map[*build.Target]build.Output
}

// Find searches the files of the tree's builds.
func (inv *Inventory) Find(ctx context.Context, query Query) (Found, error) {
	files, outputs, err := inv.Files(ctx, query)
	if err != nil {
		return Found{}, err
	}
	found, err := inv.Search(ctx, files, query.Wanted)
	found.Builds = outputs
	for target, output := range outputs {
		if output.IsIncomplete {
			found.Unseen[target.Root] = true
		}
	}
	return found, err
}

// Files returns those that Find would search, sorted by path, and the outputs of the tools among them.
// It builds the targets that may hold what is wanted, but no package, since that is a past release.
func (inv *Inventory) Files(ctx context.Context, query Query) (files []*build.File, byTools map[*build.Target]build.Output, err error) {
	where := query.Where
	if where == nil {
		where = inv.Scope.Admits
	}
	byTools = map[*build.Target]build.Output{}
	isTaken, isListed := map[*source.File]bool{}, map[build.ID]bool{}
	for i := 0; query.Wanted != nil && i < len(inv.Builders); i++ {
		isPlain := inv.Builders[i] == inv.Plain()
		targets, err := inv.Targets(ctx, inv.Builders[i])
		if err != nil {
			return nil, nil, err
		}
		targets = slices.DeleteFunc(slices.Clone(targets), func(t *build.Target) bool { return !isPlain && !t.HasInput(where) })
		outputs, err := inv.outputsOf(ctx, targets, query)
		if err != nil {
			return nil, nil, err
		}
		for at, output := range outputs {
			if !isPlain {
				byTools[targets[at]] = output
			}
			for _, f := range output.Files {
				isWhere := where(f.Via) || where(f.Path) || f.Named && inv.Scope.AdmitsNamed
				isRepeat := isListed[f.ID()] || isPlain && isTaken[f.File]
				if isWhere && !isRepeat {
					files, isListed[f.ID()], isTaken[f.File] = append(files, f), true, true
				}
			}
		}
	}
	slices.SortStableFunc(files, func(a, b *build.File) int { return strings.Compare(a.Path, b.Path) })
	return files, byTools, nil
}

// outputsOf builds the targets that have not been built.
func (b *builds) outputsOf(ctx context.Context, targets []*build.Target, query Query) ([]build.Output, error) {
	outputs := make([]build.Output, len(targets))
	var jobs []build.Job
	var inputs []*source.File
	for i, t := range targets {
		if output, isBuilt := b.outputs.Load(t); isBuilt {
			outputs[i] = output.(build.Output)
		} else if !t.IsPackage {
			jobs, inputs = append(jobs, build.Job{New: t, Wanted: query.Wanted, Unpatched: query.Unpatched}), slices.AppendSeq(inputs, maps.Values(t.Inputs))
		}
	}
	if err := source.Prefetch(ctx, inputs); err != nil {
		return nil, err
	}
	results, err := run(ctx, jobs)
	for i, result := range results {
		outputs[slices.Index(targets, jobs[i].New)] = result.New
		// A target without files was not wanted, and may be by the next search.
		if err == nil && len(result.New.Files) > 0 && !result.New.IsUnpatched {
			b.outputs.LoadOrStore(jobs[i].New, result.New)
		}
	}
	return outputs, err
}

// HasRead reports whether a file is a changed one, whose entries are at hand.
func (inv *Inventory) HasRead(f *build.File) bool {
	_, isRead := inv.summaryOf(f)
	return isRead
}

func (inv *Inventory) summaryOf(f *build.File) (known summary, isRead bool) {
	inv.mutex.Lock()
	defer inv.mutex.Unlock()
	known, isRead = inv.entries[f.ID()]
	return known, isRead
}

// Search parses those of some files that may hold what is wanted. It takes one on which crdgate crashes for an unreadable one.
func (inv *Inventory) Search(ctx context.Context, files []*build.File, wanted Wanted) (Found, error) {
	found := Found{Unseen: map[string]bool{}}
	if wanted == nil {
		return found, nil
	}
	var unread []*build.File
	var sources []*source.File
	for _, f := range files {
		if known, isRead := inv.summaryOf(f); isRead {
			// A changed file's faults are reported with it.
			found.add(f, summary{entries: known.entries, isOpaque: known.isOpaque || known.isUnreadable})
		} else {
			unread, sources = append(unread, f), append(sources, f.File)
		}
	}
	if err := source.Prefetch(ctx, sources); err != nil {
		return found, err
	}
	var mutex sync.Mutex
	err := parallel.Each(ctx, unread, func(ctx context.Context, f *build.File) error {
		var contents Contents
		err := parallel.Try(func() (err error) {
			contents, err = inv.read(ctx, f, inv.parser, wanted)
			return err
		})
		if _, panicked := errors.AsType[*parallel.Panic](err); panicked {
			contents = Contents{File: &crdfile.File{Problems: []manifest.Problem{{Message: err.Error()}}}}
		} else if err != nil {
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		found.add(f, contents.summary())
		return nil
	})
	slices.SortFunc(found.Entries, (*Entry).Compare)
	return found, err
}

func (found *Found) add(f *build.File, held summary) {
	found.Entries = append(found.Entries, held.entries...)
	if held.isUnreadable {
		found.Unreadable = append(found.Unreadable, f)
	}
	if held.isUnreadable || held.isOpaque {
		found.Unseen[f.Path] = true
	}
}
