// Package source lists and reads the files of one side of a comparison.
package source

import "context"

// Entry is one file of a tree.
type Entry struct {
	// Path is relative to the tree's root and uses forward slashes.
	Path string
	// Hash is git's blob hash of the content. For a symlink that is the target's name.
	Hash    string
	Size    int64
	Symlink bool
	// Named marks a file that the user named, which is read whatever it is called.
	Named bool
}

// Tree is a fixed set of files. Its methods may be called concurrently.
type Tree interface {
	// List returns the files sorted by path, without following symlinks.
	// It may leave out files that cannot hold a manifest.
	List(ctx context.Context) ([]Entry, error)
	// Read returns a listed file's content, or a symlink's target name.
	Read(ctx context.Context, entry Entry) ([]byte, error)
}

// Prefetcher is a Tree for which many reads are cheaper when announced together.
type Prefetcher interface {
	Prefetch(ctx context.Context, entries []Entry) error
}
