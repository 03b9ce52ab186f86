package source

import (
	"context"
	"fmt"
	"path"
	"strings"
)

// Subtree is a revision, or a file or folder in one.
type Subtree struct {
	// Path leads there from the repository's root, and is "." for the whole revision.
	Path   string
	IsFile bool
	Commit string

	revision Tree
}

// OpenSubtree finds what git's notation REVISION or REVISION:PATH names. A path that starts with a dot is relative to the current folder.
func (r *Repository) OpenSubtree(ctx context.Context, name string) (*Subtree, error) {
	ref, typed, _ := strings.Cut(name, ":")
	commit, err := r.commit(ctx, ref)
	if err != nil {
		return nil, fmt.Errorf("%q is no revision of this clone", ref)
	}
	s := &Subtree{Path: path.Clean(typed), Commit: commit, revision: r.Revision(commit)}
	if first, _, _ := strings.Cut(typed, "/"); first == "." || first == ".." {
		if s.Path, err = r.TreePath(typed); err != nil {
			return nil, err
		}
	}
	if s.Path == "." {
		return s, nil
	}
	objectType, err := r.line(ctx, "cat-file", "-t", commit+":"+s.Path)
	if err != nil {
		return nil, fmt.Errorf("%s has no file or folder %s", ref, s.Path)
	}
	s.IsFile = objectType == "blob"
	return s, nil
}

// Tree returns the files below a folder by their paths from there, or else the one file under the given path.
func (s *Subtree) Tree(pathOfFile string) Tree {
	return subtree{Tree: s.revision, root: s.Path, pathOfFile: pathOfFile}
}

type subtree struct {
	Tree
	root, pathOfFile string
}

func (s subtree) List(ctx context.Context) (kept []Entry, _ error) {
	entries, err := s.Tree.List(ctx)
	if s.root == "." {
		return entries, err
	}
	for _, entry := range entries {
		if rest, isBelow := strings.CutPrefix(entry.Path, s.root+"/"); isBelow {
			entry.Path = rest
		} else if entry.Path == s.root {
			entry.Path, entry.Named = s.pathOfFile, true
		} else {
			continue
		}
		kept = append(kept, entry)
	}
	return kept, err
}

// Read gives an entry back its whole path, by which git chooses a filter.
func (s subtree) Read(ctx context.Context, entry Entry) ([]byte, error) {
	if entry.Named {
		entry.Path = ""
	}
	entry.Path = path.Join(s.root, entry.Path)
	return s.Tree.Read(ctx, entry)
}
