package github

import (
	"context"
	"fmt"
	"net/http"
	"path"

	gh "github.com/google/go-github/v57/github"

	"github.com/crdgate/crdgate/internal/source"
)

// emptyTree is git's hash of a tree without files. GitHub answers 404 for it, as it does for a tree that the token may not see.
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// files lists every file in and below a commit or a tree. Past GitHub's limit
// for one answer it goes folder by folder, and since listings are kept by hash,
// the folders that two commits share are asked for once.
func (s *Store) files(ctx context.Context, hash string) ([]blob, error) {
	if files, known := s.listings[hash]; known {
		return files, nil
	}
	tree, err := s.client.tree(ctx, hash, true)
	if hasStatus(err, http.StatusNotFound) && s.client.isEmptyCommit(ctx, hash) {
		tree, err = &gh.Tree{}, nil
	}
	if err != nil {
		return nil, err
	}
	files := filesOf(tree)
	if tree.GetTruncated() {
		if files, err = s.filesByFolder(ctx, hash); err != nil {
			return nil, err
		}
	}
	s.listings[hash] = files
	return files, nil
}

func (s *Store) filesByFolder(ctx context.Context, hash string) ([]blob, error) {
	tree, err := s.client.tree(ctx, hash, false)
	if err != nil {
		return nil, err
	}
	if tree.GetTruncated() {
		return nil, fmt.Errorf("cannot list the files of %s: one folder has more entries than GitHub lists", hash)
	}
	files := filesOf(tree)
	for _, folder := range tree.Entries {
		if folder.GetType() != "tree" {
			continue
		}
		below, err := s.files(ctx, folder.GetSHA())
		if err != nil {
			return nil, err
		}
		for _, file := range below {
			file.Path = path.Join(folder.GetPath(), file.Path)
			files = append(files, file)
		}
	}
	return files, nil
}

func filesOf(tree *gh.Tree) []blob {
	var files []blob
	for _, entry := range tree.Entries {
		if entry.GetType() != "tree" {
			files = append(files, blob{
				Entry: source.Entry{Path: entry.GetPath(), Kind: source.KindOfMode(entry.GetMode()), ID: entry.GetSHA()},
				size:  int64(entry.GetSize()),
			})
		}
	}
	return files
}

func (c *Client) tree(ctx context.Context, hash string, recursive bool) (*gh.Tree, error) {
	op := operation{doing: "list the files of " + hash, permission: readContents}
	return call(ctx, c, op, func(ctx context.Context, api *gh.Client) (*gh.Tree, *gh.Response, error) {
		tree, response, err := api.Git.GetTree(ctx, c.owner, c.name, hash, recursive)
		// go-github takes an empty body for an empty tree, in which every CRD would be new or gone.
		if err == nil && tree.SHA == nil {
			err = errGarbled
		}
		return tree, response, err
	})
}

func (c *Client) isEmptyCommit(ctx context.Context, hash string) bool {
	op := operation{doing: "read the commit " + hash, permission: readContents}
	commit, err := call(ctx, c, op, func(ctx context.Context, api *gh.Client) (*gh.Commit, *gh.Response, error) {
		return api.Git.GetCommit(ctx, c.owner, c.name, hash)
	})
	return err == nil && commit.GetTree().GetSHA() == emptyTree
}
