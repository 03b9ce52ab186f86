package gosource

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/source"
)

// splittingType returns the line of the new type that took a removed field over, if the field's own line stayed
// as it was. That is how a diff shows a struct that is cut in two, and it has no deleted line to point at.
func (c *comparison) splittingType(ctx context.Context, deleted *finding.Source) (*finding.Source, error) {
	before, after := c.old.parsedFile(deleted.File), c.new.parsedFile(deleted.File)
	if before == nil || after == nil {
		return nil, nil
	}
	line := lineAfterEdits(before.content, after.content, deleted.Line)
	i := slices.IndexFunc(after.declarations, func(d *declaration) bool { return d.at.Line == line && d.isField() })
	if i < 0 {
		return nil, nil
	}
	typeName, _, _ := strings.Cut(after.declarations[i].name, ".")
	if old, err := c.old.declarationIn(ctx, path.Dir(deleted.File), typeName); old != nil || err != nil {
		return nil, err
	}
	owner, err := c.new.declarationIn(ctx, path.Dir(deleted.File), typeName)
	if owner == nil {
		return nil, err
	}
	return &finding.Source{Location: owner.at, Declaration: typeName}, nil
}

// renamedFile returns the file that the new side has in place of one that is gone: the same name, new in another folder. It may be nil.
func (c *comparison) renamedFile(name string) *source.File {
	if c.new.snapshot.File(name) != nil {
		return nil
	}
	for _, folder := range slices.Sorted(maps.Keys(c.new.changedFolders)) {
		moved := path.Join(folder, path.Base(name))
		if file := c.new.snapshot.File(moved); file != nil && file.Kind == source.Regular && c.old.snapshot.File(moved) == nil {
			return file
		}
	}
	return nil
}

// renamedPackage returns the edit by which a kind left its version when its file moved, since a diff
// does not show the type of a renamed file as deleted. That is the package clause, if it changed.
func (c *comparison) renamedPackage(ctx context.Context, deleted *finding.Source, renamed *source.File) (*finding.Source, error) {
	parsed, err := c.new.parse(ctx, []*source.File{renamed})
	if err != nil {
		return nil, err
	}
	before, after := c.old.parsedFile(deleted.File), parsed[0]
	switch {
	case !slices.ContainsFunc(after.declarations, func(d *declaration) bool { return d.name == deleted.Declaration }):
		return deleted, nil
	case before.packageName == after.packageName:
		return nil, nil
	}
	return &finding.Source{Location: before.clause, Deleted: true, Parent: after.clause}, nil
}

// parsedFile returns a file of the tree if it has been parsed, and else nil.
func (t *tree) parsedFile(name string) *goFile {
	if file := t.snapshot.File(name); file != nil {
		return t.parsed[fileKey{name, file.Hash()}]
	}
	return nil
}

// lineAfterEdits returns the number that a line of one text has in the other, or 0 if a diff deletes it.
func lineAfterEdits(before, after string, line int) int {
	moved := line
	for _, edit := range udiff.Lines(before, after) {
		first, deleted := strings.Count(before[:edit.Start], "\n")+1, strings.Count(before[edit.Start:edit.End], "\n")
		switch {
		case line < first:
			return moved
		case line < first+deleted:
			return 0
		}
		moved += strings.Count(edit.New, "\n") - deleted
	}
	return moved
}
