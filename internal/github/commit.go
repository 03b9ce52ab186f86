package github

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/crdgate/crdgate/internal/source"
)

// maxLinks is how many symlinks in a row are followed before they are taken for a loop.
const maxLinks = 8

// Commit is the files of one commit. It is a source.Tree and a source.Prefetcher.
type Commit struct {
	store *Store
	hash  string
	// files are sorted by path.
	files []source.Entry

	archiving    sync.Mutex
	triedArchive bool
}

// Commit lists the files of the commit with the given hash. It may not be called concurrently.
func (s *Store) Commit(ctx context.Context, hash string) (*Commit, error) {
	files, err := s.files(ctx, hash)
	if err != nil {
		return nil, err
	}
	byPath := func(a, b source.Entry) int { return strings.Compare(a.Path, b.Path) }
	return &Commit{store: s, hash: hash, files: slices.SortedFunc(slices.Values(files), byPath)}, nil
}

// Empty returns what came before a repository's first commit.
func (s *Store) Empty() *Commit {
	return &Commit{store: s}
}

// List returns the manifests and the symlinks.
func (c *Commit) List(context.Context) ([]source.Entry, error) {
	var listed []source.Entry
	for _, file := range c.files {
		if isListed(file) {
			listed = append(listed, file)
		}
	}
	return listed, nil
}

func isListed(file source.Entry) bool {
	return file.Symlink || source.IsManifestName(file.Path)
}

// Read returns a listed file's content.
func (c *Commit) Read(ctx context.Context, entry source.Entry) ([]byte, error) {
	return c.store.read(ctx, entry)
}

// ReadFile returns the content of any file, following a symlink, or nil if the commit has no such file.
func (c *Commit) ReadFile(ctx context.Context, name string) ([]byte, error) {
	for range maxLinks {
		file, found := c.find(name)
		if !found {
			return nil, nil
		}
		content, err := c.Read(ctx, file)
		if err != nil || !file.Symlink {
			return content, err
		}
		name = path.Join(path.Dir(name), string(content))
	}
	return nil, fmt.Errorf("cannot read %s: its symlinks form a loop", name)
}

// Has reports whether name is a file or a folder of the commit, or lies behind one of its symlinks.
func (c *Commit) Has(name string) bool {
	return slices.ContainsFunc(c.files, func(file source.Entry) bool {
		return strings.HasPrefix(file.Path+"/", name+"/") || file.Symlink && strings.HasPrefix(name, file.Path+"/")
	})
}

func (c *Commit) find(name string) (source.Entry, bool) {
	i, found := slices.BinarySearchFunc(c.files, name, func(file source.Entry, name string) int { return strings.Compare(file.Path, name) })
	if !found {
		return source.Entry{}, false
	}
	return c.files[i], true
}
