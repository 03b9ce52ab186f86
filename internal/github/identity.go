package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	gh "github.com/google/go-github/v57/github"
)

// workflowLogin is the author of whatever a workflow's own token writes.
const workflowLogin = "github-actions[bot]"

// Login returns the name under which the token's comments appear. REST will
// not tell an app's token, so this asks GraphQL. A token that GraphQL refuses
// too is taken for the workflow's own.
func (c *Client) Login(ctx context.Context) (string, error) {
	if c.config.GraphQLURL == "" {
		return workflowLogin, nil
	}
	login, err := call(ctx, c, operation{doing: "find out whose token this is"}, func(ctx context.Context, api *gh.Client) (string, *gh.Response, error) {
		query, err := api.NewRequest(http.MethodPost, c.config.GraphQLURL, map[string]string{"query": "{viewer{login}}"})
		if err != nil {
			return "", nil, err
		}
		var answer struct {
			Data struct{ Viewer struct{ Login string } }
		}
		response, err := api.Do(ctx, query, &answer)
		return answer.Data.Viewer.Login, response, err
	})
	if failure, ok := errors.AsType[*requestError](err); ok && failure.denied() {
		return workflowLogin, nil
	}
	return cmp.Or(login, workflowLogin), err
}
