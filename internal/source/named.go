package source

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

// Paths returns the given files, and the manifests in the given folders, under
// the names by which the user gave them.
func Paths(paths ...string) Tree {
	tree := &named{}
	for _, location := range paths {
		tree.arguments = append(tree.arguments, argument{location: location, name: filepath.ToSlash(location)})
	}
	return tree
}

// File returns a tree that holds the file at location under the given name.
// Two files are compared by giving both the same name.
func File(location, name string) Tree {
	return &named{arguments: []argument{{location: location, name: filepath.ToSlash(name)}}}
}

type argument struct{ location, name string }

type named struct {
	arguments []argument
	// readers holds a func() ([]byte, error) for each listed path.
	readers sync.Map
}

func (n *named) List(ctx context.Context) ([]Entry, error) {
	var entries []Entry
	for _, arg := range n.arguments {
		found, err := n.list(ctx, arg)
		if err != nil {
			return nil, err
		}
		entries = append(entries, found...)
	}
	// Arguments may overlap, as a folder and a file in it do.
	seen := map[string]bool{}
	entries = slices.DeleteFunc(entries, func(entry Entry) bool {
		repeated := seen[path.Clean(entry.Path)]
		seen[path.Clean(entry.Path)] = true
		return repeated
	})
	sortByPath(entries)
	return entries, nil
}

func (n *named) list(ctx context.Context, arg argument) ([]Entry, error) {
	info, err := os.Stat(arg.location)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return n.listFolder(ctx, arg)
	case info.Mode().IsRegular():
		entry, err := diskEntry(arg.name, arg.location, info)
		entry.Named = true
		n.readers.Store(entry.Path, func() ([]byte, error) { return os.ReadFile(arg.location) })
		return []Entry{entry}, err
	}
	// A pipe, such as <(helm template .), can be read only once.
	content, err := os.ReadFile(arg.location)
	n.readers.Store(arg.name, func() ([]byte, error) { return content, nil })
	return []Entry{{Path: arg.name, Hash: BlobHash(content), Size: int64(len(content)), Named: true}}, err
}

func (n *named) listFolder(ctx context.Context, arg argument) ([]Entry, error) {
	entries, err := Folder(arg.location).List(ctx)
	for i, entry := range entries {
		location := filepath.Join(arg.location, filepath.FromSlash(entry.Path))
		entries[i].Path = path.Join(arg.name, entry.Path)
		n.readers.Store(entries[i].Path, func() ([]byte, error) { return readDisk(location, entry) })
	}
	return entries, err
}

func (n *named) Read(_ context.Context, entry Entry) ([]byte, error) {
	read, ok := n.readers.Load(entry.Path)
	if !ok {
		return nil, os.ErrNotExist
	}
	return read.(func() ([]byte, error))()
}
