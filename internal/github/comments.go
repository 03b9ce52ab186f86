package github

import (
	"cmp"
	"context"
	"net/http"
	"time"

	gh "github.com/google/go-github/v57/github"
)

// writeInterval keeps writes clear of GitHub's limit on creating content.
const writeInterval = time.Second

// Side is a side of a diff.
type Side string

// The sides: deleted lines are on the left, added and unchanged ones on the right.
const (
	Left  Side = "LEFT"
	Right Side = "RIGHT"
)

// Anchor is the lines that a review comment is on.
type Anchor struct {
	Path string
	Side Side
	// First and Last are zero once later commits have outdated the comment.
	First, Last int
}

// Comment is a comment in a pull request's conversation, or on its diff.
type Comment struct {
	ID     int64
	Author string
	Body   string
	// Anchor is nil for a comment in the conversation.
	Anchor    *Anchor
	InReplyTo int64
}

// Conversation lists the comments on a pull request as a whole, oldest first.
func (c *Client) Conversation(ctx context.Context, number int) ([]Comment, error) {
	op := operation{doing: "list the comments", permission: readPullRequests}
	list := items(ctx, c, op, func(ctx context.Context, api *gh.Client, page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return api.Issues.ListComments(ctx, c.owner, c.name, number, &gh.IssueListCommentsOptions{ListOptions: page})
	})
	return collect(list, func(comment *gh.IssueComment) Comment {
		return Comment{ID: comment.GetID(), Author: comment.GetUser().GetLogin(), Body: comment.GetBody()}
	})
}

// ReviewComments lists the comments on a pull request's diff, oldest first.
func (c *Client) ReviewComments(ctx context.Context, number int) ([]Comment, error) {
	op := operation{doing: "list the review comments", permission: readPullRequests}
	list := items(ctx, c, op, func(ctx context.Context, api *gh.Client, page gh.ListOptions) ([]*gh.PullRequestComment, *gh.Response, error) {
		return api.PullRequests.ListComments(ctx, c.owner, c.name, number, &gh.PullRequestListCommentsOptions{ListOptions: page})
	})
	return collect(list, func(comment *gh.PullRequestComment) Comment {
		last := comment.GetLine()
		return Comment{
			ID: comment.GetID(), Author: comment.GetUser().GetLogin(), Body: comment.GetBody(), InReplyTo: comment.GetInReplyTo(),
			Anchor: &Anchor{Path: comment.GetPath(), Side: Side(comment.GetSide()), First: min(cmp.Or(comment.GetStartLine(), last), last), Last: last},
		}
	})
}

// CreateComment adds a comment to the conversation. See Retry for failures.
func (c *Client) CreateComment(ctx context.Context, number int, body string) error {
	return c.write(ctx, "post the summary comment", func(ctx context.Context, api *gh.Client) (*gh.Response, error) {
		_, response, err := api.Issues.CreateComment(ctx, c.owner, c.name, number, &gh.IssueComment{Body: &body})
		return response, err
	})
}

// CreateReview submits a review of the commit head that neither approves nor blocks. See Retry for failures.
func (c *Client) CreateReview(ctx context.Context, number int, head, body string, comments []Comment) error {
	review := &gh.PullRequestReviewRequest{CommitID: &head, Event: new("COMMENT"), Body: &body}
	for _, comment := range comments {
		at := comment.Anchor
		draft := &gh.DraftReviewComment{Path: &at.Path, Body: &comment.Body, Side: new(string(at.Side)), Line: &at.Last}
		if at.First < at.Last {
			draft.StartSide, draft.StartLine = draft.Side, &at.First
		}
		review.Comments = append(review.Comments, draft)
	}
	return c.write(ctx, "post the review", func(ctx context.Context, api *gh.Client) (*gh.Response, error) {
		_, response, err := api.PullRequests.CreateReview(ctx, c.owner, c.name, number, review)
		return response, err
	})
}

// EditComment replaces a listed comment's body. See Retry for failures.
func (c *Client) EditComment(ctx context.Context, comment Comment, body string) error {
	return unlessGone(c.write(ctx, "edit a comment", func(ctx context.Context, api *gh.Client) (response *gh.Response, err error) {
		if comment.Anchor == nil {
			_, response, err = api.Issues.EditComment(ctx, c.owner, c.name, comment.ID, &gh.IssueComment{Body: &body})
		} else {
			_, response, err = api.PullRequests.EditComment(ctx, c.owner, c.name, comment.ID, &gh.PullRequestComment{Body: &body})
		}
		return response, err
	}))
}

// DeleteComment deletes a listed comment. See Retry for failures.
func (c *Client) DeleteComment(ctx context.Context, comment Comment) error {
	return unlessGone(c.write(ctx, "delete a comment", func(ctx context.Context, api *gh.Client) (*gh.Response, error) {
		if comment.Anchor == nil {
			return api.Issues.DeleteComment(ctx, c.owner, c.name, comment.ID)
		}
		return api.PullRequests.DeleteComment(ctx, c.owner, c.name, comment.ID)
	}))
}

// unlessGone forgives a write to a comment that someone has deleted since it was listed.
func unlessGone(err error) error {
	if hasStatus(err, http.StatusNotFound) {
		return nil
	}
	return err
}

// write makes a request once, a while after the previous write.
func (c *Client) write(ctx context.Context, doing string, send func(context.Context, *gh.Client) (*gh.Response, error)) error {
	if c.hasWritten {
		if err := c.config.Sleep(ctx, writeInterval); err != nil {
			return err
		}
	}
	c.hasWritten = true
	_, err := attempt(ctx, c, operation{doing: doing, permission: writePullRequests}, func(ctx context.Context, api *gh.Client) (struct{}, *gh.Response, error) {
		response, err := send(ctx, api)
		return struct{}{}, response, err
	})
	return err
}
