package source

import (
	"bufio"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// Repository is a git work tree with its history. Close it after use.
type Repository struct {
	// Root is the top folder of the work tree.
	Root string
	// prefix leads from Root to the folder in which the repository was opened.
	prefix string
	blobs  *blobStore
}

// OpenRepository opens the work tree that holds dir.
func OpenRepository(ctx context.Context, dir string) (*Repository, error) {
	output, err := git(ctx, dir, "", "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, err
	}
	root, prefix, _ := strings.Cut(strings.TrimSuffix(output, "\n"), "\n")
	root = filepath.FromSlash(root)
	return &Repository{Root: root, prefix: prefix, blobs: newBlobStore(root)}, nil
}

// Close ends the git processes that serve reads, if any were started.
func (r *Repository) Close() error {
	return r.blobs.close()
}

// TreePath turns a path as the user typed it into a path of the repository's trees.
func (r *Repository) TreePath(typed string) (string, error) {
	inTree := path.Join(r.prefix, filepath.ToSlash(typed))
	if filepath.IsAbs(typed) {
		// git reports Root with its symlinks resolved. A deleted path cannot be, and stays as typed.
		location := typed
		if resolved, err := filepath.EvalSymlinks(typed); err == nil {
			location = resolved
		}
		relative, err := filepath.Rel(r.Root, location)
		if err != nil {
			return "", err
		}
		inTree = filepath.ToSlash(relative)
	}
	if !filepath.IsLocal(inTree) {
		return "", fmt.Errorf("%s is outside the repository at %s", typed, r.Root)
	}
	return inTree, nil
}

// ReadFile returns the content of a file in a revision, or nil if it has no such file.
func (r *Repository) ReadFile(ctx context.Context, revision, name string) ([]byte, error) {
	listed, err := r.records(ctx, "ls-tree", "-z", "--end-of-options", revision, ":(literal)"+name)
	if err != nil || len(listed) == 0 {
		return nil, err
	}
	// Unlike a plain read, this follows a symlink within the revision.
	output, err := git(ctx, r.Root, revision+":"+name+"\n", "cat-file", "--batch", "--follow-symlinks")
	if err != nil {
		return nil, err
	}
	return readBlob(bufio.NewReader(strings.NewReader(output)))
}
