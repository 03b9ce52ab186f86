package source

import (
	"context"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/parallel"
)

// Diff is the two sides of a change, and the scope in which they are compared.
type Diff struct {
	Old, New *Snapshot
	Scope    Scope
}

// Side is a tree, which may be nil, with the names of its files in a report.
type Side struct {
	Tree   Tree
	Naming Naming
}

// OpenDiff lists both sides.
func OpenDiff(ctx context.Context, before, after Side, scope Scope) (*Diff, error) {
	d := &Diff{Scope: scope}
	err := parallel.Both(func() (err error) {
		d.Old, err = scope.Open(ctx, before, "the old side")
		return err
	}, func() (err error) {
		d.New, err = scope.Open(ctx, after, "the new side")
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Old.targets = d.New.targets
	return d, nil
}

// HasOldSide is false when files are checked as they are. An old side without files is still one.
func (d *Diff) HasOldSide() bool {
	return d.Old.tree != nil
}

// Admitted returns the manifests of one side whose CRDs are real, changed or not.
func (d *Diff) Admitted(side *Snapshot) []*File {
	return side.Manifests(func(path string) bool { return d.admits(path, side.Manifest(path)) })
}

// admits also takes a file that is a whole side of `diff`, which need not be in the repository that the configuration describes.
func (d *Diff) admits(path string, f *File) bool {
	return f != nil && (f.Named && d.HasOldSide() || d.Scope.Admits(path))
}

// Change is a path whose content differs. Either side may be nil.
type Change struct {
	Path     string
	Old, New *File
}

// Size returns that of both sides together.
func (c Change) Size() int64 {
	return c.Old.Size() + c.New.Size()
}

// Changes returns the changed entries of any kind that have a path for which keep is true, sorted.
// It follows no symlink, heeds no scope and fetches nothing.
func (d *Diff) Changes(keep func(path string) bool) []Change {
	var changes []Change
	for _, after := range d.New.files {
		if !keep(after.Path) {
			continue
		}
		if before := d.Old.File(after.Path); !isSame(before, after) {
			changes = append(changes, Change{Path: after.Path, Old: before, New: after})
		}
	}
	for _, before := range d.Old.files {
		if keep(before.Path) && d.New.File(before.Path) == nil {
			changes = append(changes, Change{Path: before.Path, Old: before})
		}
	}
	return sortChanges(changes)
}

// Prefetch gets both sides of changes that are about to be read.
func (d *Diff) Prefetch(ctx context.Context, changes []Change) error {
	var before, after []*File
	for _, c := range changes {
		before, after = append(before, c.Old), append(after, c.New)
	}
	return parallel.Both(
		func() error { return d.Old.Prefetch(ctx, before) },
		func() error { return d.New.Prefetch(ctx, after) },
	)
}

func sortChanges(changes []Change) []Change {
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}
