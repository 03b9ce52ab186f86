package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Finder reports whether one side has a file or folder at a path.
type Finder func(ctx context.Context, name string) (bool, error)

// OnDisk finds what is below a folder, even an empty folder or a file that git ignores.
func OnDisk(root string) Finder {
	return func(_ context.Context, name string) (bool, error) {
		_, err := os.Lstat(filepath.Join(root, filepath.FromSlash(name)))
		return err == nil, nil
	}
}

// InTree finds a tree's files and folders, and takes any path behind a symlink to exist.
func InTree(tree Tree) Finder {
	return func(ctx context.Context, name string) (bool, error) {
		entries, err := tree.List(ctx)
		return slices.ContainsFunc(entries, func(entry Entry) bool {
			return strings.HasPrefix(entry.Path+"/", name+"/") || entry.Kind == Symlink && strings.HasPrefix(name, entry.Path+"/")
		}), err
	}
}

// CheckPaths refuses a malformed glob, and a path that no side has. Either would select nothing, and so pass.
func CheckPaths(ctx context.Context, paths []string, sides ...Finder) error {
	for _, name := range paths {
		found, err := isOnAnySide(ctx, name, sides)
		switch {
		case err != nil:
			return err
		case found:
		case !isGlob(name):
			return fmt.Errorf("neither side has a file or folder %s", name)
		case !doublestar.ValidatePattern(name):
			return fmt.Errorf("%q is not a valid glob", name)
		}
	}
	return nil
}

func isOnAnySide(ctx context.Context, name string, sides []Finder) (bool, error) {
	for _, has := range sides {
		if found, err := has(ctx, name); found || err != nil {
			return found, err
		}
	}
	return name == ".", nil
}

func isGlob(name string) bool {
	return strings.ContainsAny(name, "*?[{")
}
