package source

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
)

// Selection is the changed manifests to check, and what there is to say about the others.
type Selection struct {
	Changes []Change
	Skipped []finding.Skipped
	Notes   []string
}

// SelectManifests returns the changed manifests that are in scope, each once however many symlinks lead to it.
func (d *Diff) SelectManifests(ctx context.Context) (Selection, error) {
	var selection Selection
	if d.linksMatter() {
		// The new side goes first, since its links can often be read without a request.
		for _, side := range []*Snapshot{d.New, d.Old} {
			if err := side.FollowLinks(ctx); err != nil {
				return selection, err
			}
		}
		selection.Skipped = d.deadLinks(ctx)
	}
	selection.Skipped = append(selection.Skipped, d.changedSubmodules()...)
	selection.Notes = d.idleGlobs()
	var leftOut []Change
	// Several links may lead to one file, whose own path may be left out.
	taken := map[[2]*File]bool{}
	for _, c := range d.changedManifests() {
		c = d.dropSymlinkDuplicates(c)
		switch {
		case c.Old == nil && c.New == nil || !d.Scope.IsAskedFor(c.Path) || taken[c.files()]:
		case d.admits(c.Path, c.Old) || d.admits(c.Path, c.New):
			selection.Changes, taken[c.files()] = append(selection.Changes, c), true
		default:
			leftOut = append(leftOut, c)
		}
	}
	d.explainLeftOut(&selection, slices.DeleteFunc(leftOut, func(c Change) bool { return taken[c.files()] }))
	return selection, nil
}

// changedManifests is sorted. A file that the user named always counts as changed.
func (d *Diff) changedManifests() []Change {
	var changes []Change
	for name, after := range d.New.manifests {
		if before := d.Old.manifests[name]; after.Named || !isSame(before, after) {
			changes = append(changes, Change{Path: name, Old: before, New: after})
		}
	}
	for name, before := range d.Old.manifests {
		if d.New.manifests[name] == nil {
			changes = append(changes, Change{Path: name, Old: before})
		}
	}
	return sortChanges(changes)
}

func (c Change) files() [2]*File {
	return [2]*File{c.Old, c.New}
}

// linksMatter reports whether following symlinks could show a change that would otherwise go unchecked.
func (d *Diff) linksMatter() bool {
	if !maps.EqualFunc(d.Old.links, d.New.links, isSame) {
		return true
	}
	// A link may be the only name by which its target is a manifest.
	if slices.ContainsFunc(slices.Collect(maps.Keys(d.New.links)), d.New.isCalledLikeManifest) &&
		len(d.Changes(func(name string) bool { return d.New.manifests[name] == nil })) > 0 {
		return true
	}
	return len(d.New.links) > 0 && slices.ContainsFunc(d.changedManifests(), func(c Change) bool { return !d.Scope.Selects(c.Path) })
}

// dropSymlinkDuplicates drops the sides of a change that only repeat, through
// a symlink, what is checked under the file's own path.
func (d *Diff) dropSymlinkDuplicates(c Change) Change {
	isDuplicate := func(f *File) bool {
		return f != nil && f.Path != c.Path && f.snapshot.hasOwnManifest(f.Path) && d.Scope.Selects(f.Path)
	}
	if isDuplicate(c.New) && (c.Old == nil || c.Old.Path == c.New.Path || d.looksMoved(c.Old, c.New)) {
		c.New = nil
	}
	if isDuplicate(c.Old) && c.New == nil {
		c.Old = nil
	}
	return c
}

func (d *Diff) looksMoved(from, to *File) bool {
	return !d.New.hasOwnManifest(from.Path) && !d.Old.hasOwnManifest(to.Path)
}

// deadLinks returns the changed symlinks that are called like a manifest or a folder, and cannot be followed.
func (d *Diff) deadLinks(ctx context.Context) (skipped []finding.Skipped) {
	for name, link := range d.New.links {
		mayHoldCRDs := d.New.isCalledLikeManifest(name) || path.Ext(name) == ""
		if mayHoldCRDs && !isSame(d.Old.links[name], link) && d.Scope.Selects(name) && d.New.leadsNowhere(ctx, name) {
			skipped = append(skipped, finding.Skipped{File: link.Name(), Reason: "a symlink that leads to no manifest inside the tree"})
		}
	}
	return skipped
}

// changedSubmodules returns those that are added, deleted or at another commit.
func (d *Diff) changedSubmodules() (skipped []finding.Skipped) {
	isSubmodule := func(f *File) bool { return f != nil && f.Kind == Submodule }
	submodules := map[string]bool{}
	for _, f := range slices.Concat(d.Old.files, d.New.files) {
		if isSubmodule(f) && d.Scope.reachesInto(f.Path) {
			submodules[f.Path] = true
		}
	}
	for _, c := range d.Changes(func(name string) bool { return submodules[name] }) {
		skipped = append(skipped, finding.Skipped{File: d.New.Name(c.Path), Reason: "a submodule, whose files are not read"})
	}
	return skipped
}

// idleGlobs names what selects no file of a repository, since a misspelt glob would pass every change.
func (d *Diff) idleGlobs() (notes []string) {
	if !d.Scope.DefaultExcludes {
		return nil
	}
	names := slices.Concat(slices.Collect(maps.Keys(d.Old.manifests)), slices.Collect(maps.Keys(d.New.manifests)))
	for _, given := range d.Scope.Paths {
		if !slices.ContainsFunc(names, func(name string) bool { return Covers(given, name) }) {
			notes = append(notes, fmt.Sprintf("The path %q matches no YAML or JSON file.", given))
		}
	}
	for _, glob := range d.Scope.Filter.IdleIncludes(names) {
		notes = append(notes, fmt.Sprintf("In the configuration's include, %q matches no YAML or JSON file.", glob))
	}
	return notes
}

func (d *Diff) explainLeftOut(selection *Selection, changes []Change) {
	excluded := 0
	for _, c := range changes {
		if !d.Scope.Filter.Includes(c.Path) {
			excluded++
			continue
		}
		reason := fmt.Sprintf("in a %s folder, which is left out unless a path or include names it", d.Scope.excludedFolder(c.Path))
		selection.Skipped = append(selection.Skipped, finding.Skipped{File: d.New.Name(c.Path), Reason: reason})
	}
	if excluded > 0 {
		selection.Notes = append(selection.Notes, fmt.Sprintf("In the search for CRDs, the configuration's include and exclude leave out %d of the YAML and JSON files.", excluded))
	}
}
