package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Finder reports whether one side has a file or folder that a path or a glob matches.
type Finder func(ctx context.Context, name string) (bool, error)

// OnDisk finds what is below a folder, even an empty folder or a file that git ignores.
func OnDisk(root string) Finder {
	return func(ctx context.Context, name string) (bool, error) {
		if _, err := os.Lstat(filepath.Join(root, filepath.FromSlash(name))); err == nil || !IsGlob(name) {
			return err == nil, nil
		}
		err := doublestar.GlobWalk(os.DirFS(root), name, func(string, fs.DirEntry) error { return fs.SkipAll }, doublestar.WithNoFollow())
		return errors.Is(err, fs.SkipAll), ctx.Err()
	}
}

// InTree finds a tree's files and folders, and takes any path behind a symlink or in a submodule to exist.
func InTree(tree Tree) Finder {
	var entries []Entry
	return func(ctx context.Context, name string) (found bool, err error) {
		if entries == nil {
			entries, err = tree.List(ctx)
		}
		return slices.ContainsFunc(entries, func(entry Entry) bool {
			return Covers(name, entry.Path) || entry.Kind != Regular && strings.HasPrefix(name, entry.Path+"/")
		}), err
	}
}

// OnAnySide returns a function that asks the sides in turn until one finds a path or a glob.
func OnAnySide(ctx context.Context, sides ...Finder) func(name string) (bool, error) {
	return func(name string) (bool, error) {
		for _, has := range sides {
			if found, err := has(ctx, name); found || err != nil {
				return found, err
			}
		}
		return name == ".", nil
	}
}

// CheckPaths refuses a malformed glob, and a path that no side has. Either would select nothing, and so pass.
func CheckPaths(ctx context.Context, paths []string, sides ...Finder) error {
	for _, name := range paths {
		if IsGlob(name) && doublestar.ValidatePattern(name) {
			continue // One that matches nothing gets a note.
		}
		found, err := OnAnySide(ctx, sides...)(name)
		switch {
		case err != nil:
			return err
		case found:
		case IsGlob(name):
			return fmt.Errorf("%q is not a valid glob", name)
		default:
			return fmt.Errorf("neither side has a file or folder %s", name)
		}
	}
	return nil
}

// IsGlob reports whether a path has a wildcard or a choice in it.
func IsGlob(name string) bool {
	return strings.ContainsAny(name, "*?[{")
}
