package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v57/github"
)

// ErrUnrelated means that two commits have no common ancestor.
var ErrUnrelated = errors.New("they have no common ancestor")

// Fork says where a commit's history leaves that of a base.
type Fork struct {
	// BaseTip is the commit that the base names.
	BaseTip   string
	MergeBase string
}

// Fork compares a branch, tag or commit with the commit head.
func (c *Client) Fork(ctx context.Context, base, head string) (Fork, error) {
	op := operation{doing: fmt.Sprintf("find the merge base of %s and %s", base, head), permission: readContents}
	fork, err := call(ctx, c, op, func(ctx context.Context, api *gh.Client) (Fork, *gh.Response, error) {
		// Every page has the merge base. Only the first has the diff, which GitHub may fail to make for a large change.
		comparison, response, err := api.Repositories.CompareCommits(ctx, c.owner, c.name, base, head, &gh.ListOptions{Page: 2, PerPage: 1})
		fork := Fork{BaseTip: comparison.GetBaseCommit().GetSHA(), MergeBase: comparison.GetMergeBaseCommit().GetSHA()}
		if err == nil && fork.MergeBase == "" {
			err = errGarbled
		}
		return fork, response, err
	})
	if hasStatus(err, http.StatusNotFound) && strings.Contains(err.Error(), "No common ancestor") {
		return Fork{}, fmt.Errorf("cannot %s: %w", op.doing, ErrUnrelated)
	}
	return fork, err
}

// IsAncestor reports whether the commit descendant can reach the commit ancestor.
func (c *Client) IsAncestor(ctx context.Context, ancestor, descendant string) (bool, error) {
	fork, err := c.Fork(ctx, ancestor, descendant)
	if errors.Is(err, ErrUnrelated) {
		return false, nil
	}
	return fork.MergeBase == ancestor, err
}

// Tags returns the commit of every tag, by the tag's name.
func (c *Client) Tags(ctx context.Context) (map[string]string, error) {
	op := operation{doing: "list the tags", permission: readContents}
	commits := map[string]string{}
	for tag, err := range items(ctx, c, op, func(ctx context.Context, api *gh.Client, page gh.ListOptions) ([]*gh.RepositoryTag, *gh.Response, error) {
		return api.Repositories.ListTags(ctx, c.owner, c.name, &page)
	}) {
		if err != nil {
			return nil, err
		}
		commits[tag.GetName()] = tag.GetCommit().GetSHA()
	}
	return commits, nil
}
