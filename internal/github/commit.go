package github

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/crdgate/crdgate/internal/source"
)

// Commit is the files of one commit. It is a source.Tree.
type Commit struct {
	store *Store
	hash  string
	// files are sorted by path.
	files []blob

	archiving    sync.Mutex
	triedArchive bool
}

// blob is an entry of a commit, with the size that GitHub lists for it.
type blob struct {
	source.Entry
	size int64
}

// Commit lists the files of the commit with the given hash. The empty hash is what came
// before a repository's first commit. It may not be called concurrently.
func (s *Store) Commit(ctx context.Context, hash string) (*Commit, error) {
	if hash == "" {
		return &Commit{store: s}, nil
	}
	files, err := s.files(ctx, hash)
	if err != nil {
		return nil, err
	}
	byPath := func(a, b blob) int { return strings.Compare(a.Path, b.Path) }
	return &Commit{store: s, hash: hash, files: slices.SortedFunc(slices.Values(files), byPath)}, nil
}

// List implements source.Tree, without a request.
func (c *Commit) List(context.Context) ([]source.Entry, error) {
	entries := make([]source.Entry, len(c.files))
	for i, file := range c.files {
		entries[i] = file.Entry
	}
	return entries, nil
}

// Size implements source.Tree, without a request.
func (c *Commit) Size(_ context.Context, entry source.Entry) (int64, error) {
	file, _ := c.find(entry.Path)
	return file.size, nil
}

// Read implements source.Tree.
func (c *Commit) Read(ctx context.Context, entry source.Entry) ([]byte, error) {
	file, _ := c.find(entry.Path)
	return c.store.read(ctx, file)
}

func (c *Commit) find(name string) (blob, bool) {
	i, found := slices.BinarySearchFunc(c.files, name, func(file blob, name string) int { return strings.Compare(file.Path, name) })
	if !found {
		return blob{}, false
	}
	return c.files[i], true
}
