package github

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	gh "github.com/google/go-github/v57/github"
)

// PullRequest is a pull request as it is now, which an event's payload need not be.
type PullRequest struct {
	Open       bool
	Head       string
	BaseBranch string
	Labels     []string
}

// PullRequest reads a pull request.
func (c *Client) PullRequest(ctx context.Context, number int) (PullRequest, error) {
	op := operation{doing: fmt.Sprintf("read pull request %d", number), permission: readPullRequests}
	live, err := call(ctx, c, op, func(ctx context.Context, api *gh.Client) (*gh.PullRequest, *gh.Response, error) {
		live, response, err := api.PullRequests.Get(ctx, c.owner, c.name, number)
		if err == nil && live.GetHead().GetSHA() == "" {
			err = errGarbled
		}
		return live, response, err
	})
	if err != nil {
		return PullRequest{}, err
	}
	pull := PullRequest{Open: live.GetState() == "open", Head: live.GetHead().GetSHA(), BaseBranch: live.GetBase().GetRef()}
	for _, label := range live.Labels {
		pull.Labels = append(pull.Labels, label.GetName())
	}
	return pull, nil
}

// ChangedFile is one file of a pull request's diff.
type ChangedFile struct {
	Path string
	// OldPath differs from Path if the file was renamed.
	OldPath string
	// Patch holds the hunks. GitHub leaves it out for large diffs and pure renames.
	Patch string
}

// ChangedFiles returns the files of a pull request's current diff that have, or had, one of the given paths.
// GitHub lists no more than 3,000 files, so a file that is missing may still have changed.
func (c *Client) ChangedFiles(ctx context.Context, number int, paths map[string]bool) ([]ChangedFile, error) {
	op := operation{doing: "list the changed files", permission: readPullRequests}
	missing := maps.Clone(paths)
	var files []ChangedFile
	for file, err := range items(ctx, c, op, func(ctx context.Context, api *gh.Client, page gh.ListOptions) ([]*gh.CommitFile, *gh.Response, error) {
		return api.PullRequests.ListFiles(ctx, c.owner, c.name, number, &page)
	}) {
		if err != nil {
			return nil, err
		}
		changed := ChangedFile{Path: file.GetFilename(), OldPath: cmp.Or(file.GetPreviousFilename(), file.GetFilename()), Patch: file.GetPatch()}
		if paths[changed.Path] || paths[changed.OldPath] {
			files = append(files, changed)
		}
		delete(missing, changed.Path)
		delete(missing, changed.OldPath)
		if len(missing) == 0 {
			break
		}
	}
	return files, nil
}
