package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// change is a path whose content differs. Either side may be nil.
type change struct {
	path     string
	old, new *file
}

func (c change) size() int64 {
	return c.old.size() + c.new.size()
}

// differences returns every changed path, sorted. A file that the user named always counts as changed.
func (r *run) differences() []change {
	var changes []change
	for path, after := range r.new.files {
		if before := r.old.files[path]; before == nil || before.Hash != after.Hash || after.Named {
			changes = append(changes, change{path: path, old: before, new: after})
		}
	}
	for path, before := range r.old.files {
		if r.new.files[path] == nil {
			changes = append(changes, change{path: path, old: before})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return strings.Compare(a.path, b.path) })
	return changes
}

// changesToCheck returns the changes that are in scope, and says what was left out.
func (r *run) changesToCheck(ctx context.Context) ([]change, error) {
	if r.linksMatter() {
		if err := r.new.followLinks(ctx, r.old); err != nil {
			return nil, err
		}
		if err := r.old.followLinks(ctx, r.new); err != nil {
			return nil, err
		}
		r.skipDeadLinks()
	}
	r.noteIdleGlobs()
	var changes, leftOut []change
	// Several links may lead to one file, whose own path may be left out.
	taken := map[[2]*file]bool{}
	for _, c := range r.differences() {
		c = r.withoutEchoes(c)
		switch {
		case c.old == nil && c.new == nil || !r.scope.isAskedFor(c.path) || taken[c.files()]:
		case r.scope.admits(c.path) || c.isOfTwoNamedFiles():
			changes, taken[c.files()] = append(changes, c), true
		default:
			leftOut = append(leftOut, c)
		}
	}
	r.explainLeftOut(slices.DeleteFunc(leftOut, func(c change) bool { return taken[c.files()] }))
	return changes, nil
}

func (c change) files() [2]*file {
	return [2]*file{c.old, c.new}
}

// noteIdleGlobs names what selects no file of a repository, since a misspelt glob would pass every change.
func (r *run) noteIdleGlobs() {
	if !r.DefaultExcludes {
		return
	}
	names := slices.Concat(slices.Collect(maps.Keys(r.old.files)), slices.Collect(maps.Keys(r.new.files)))
	for _, given := range r.scope.paths {
		if !slices.ContainsFunc(names, func(name string) bool { return covers(given, name) }) {
			r.note("The path %q matches no YAML or JSON file.", given)
		}
	}
	for _, glob := range r.Policy.IdleIncludes(names) {
		r.note("In the configuration's include, %q matches no YAML or JSON file.", glob)
	}
}

func (r *run) explainLeftOut(changes []change) {
	excluded := 0
	for _, c := range changes {
		if r.Policy.Includes(c.path) {
			r.skip(c.path, fmt.Sprintf("in a %s folder, which is left out by default", r.scope.excludedFolder(c.path)))
		} else {
			excluded++
		}
	}
	if excluded > 0 {
		r.note("The configuration's include and exclude leave out %d of the YAML and JSON files.", excluded)
	}
}

// isOfTwoNamedFiles recognises `diff OLD NEW`, whose paths need not be in the repository that the policy describes.
func (c change) isOfTwoNamedFiles() bool {
	return c.old != nil && c.old.Named
}

func (r *run) announce(ctx context.Context, changes []change) error {
	var before, after []*file
	for _, c := range changes {
		before, after = append(before, c.old), append(after, c.new)
	}
	return both(
		func() error { return r.old.announce(ctx, before) },
		func() error { return r.new.announce(ctx, after) },
	)
}
