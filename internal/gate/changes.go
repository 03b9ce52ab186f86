package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// change is a path whose content differs. Either side may be nil.
type change struct {
	path     string
	old, new *file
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
	var changes []change
	excluded := 0
	for _, c := range r.differences() {
		c = r.withoutEchoes(c)
		switch {
		case c.old == nil && c.new == nil || !r.scope.isAskedFor(c.path):
		case r.scope.admits(c.path) || c.isOfTwoNamedFiles():
			changes = append(changes, c)
		case !r.Policy.Includes(c.path):
			excluded++
		default:
			r.skip(c.path, fmt.Sprintf("in a %s folder, which is left out by default", r.scope.excludedFolder(c.path)))
		}
	}
	if excluded > 0 {
		r.note("The configuration's include and exclude leave out %d of the YAML and JSON files.", excluded)
	}
	return changes, nil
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
