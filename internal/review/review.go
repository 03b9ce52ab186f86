// Package review works out the comments that a pull request should have, and brings GitHub to that state.
package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/github"
)

// reviewBody says nothing that can go stale, because a review cannot be deleted.
const reviewBody = "crdgate checked the CRDs in this pull request. Its comments go away as their findings are fixed."

// ErrSuperseded means that nothing was posted, because the result is not that of the pull request as it is now.
var ErrSuperseded = errors.New("the pull request has been closed or has a newer commit")

// Run is one check of a pull request.
type Run struct {
	Number int
	// Head is the commit that was checked.
	Head string
	// Step tells this step from every other that runs crdgate on the pull request, and is the same on each push.
	Step   []string
	Result *finding.Result
	// OnLines says that the findings' files are the repository's, so that comments can go on their lines.
	OnLines bool
	// ConfigChanged says that the pull request changes the configuration.
	ConfigChanged bool
}

func (r *Run) scope() string {
	return digest(r.Step...)
}

// isNews reports whether the result is worth a notification.
func (r *Run) isNews() bool {
	return r.Result.Verdict == finding.Fail || r.ConfigChanged || len(r.Result.Accepted)+len(r.Result.Changes) > 0 ||
		slices.ContainsFunc(r.Result.Findings, deservesComment)
}

// Publish makes the pull request's comments those of the run. After a write
// fails it starts again from what GitHub lists, so nothing is posted twice.
func Publish(ctx context.Context, client *github.Client, run *Run) error {
	return client.Retry(ctx, func() error {
		writes, err := makePlan(ctx, client, run)
		if err != nil {
			return err
		}
		if writes.isEmpty() {
			return writes.diffFailure
		}
		// This comes last, as it also shows that the diff just read was that of the checked commit.
		live, err := client.PullRequest(ctx, run.Number)
		if err != nil {
			return err
		}
		if !live.Open || live.Head != run.Head {
			return ErrSuperseded
		}
		return cmp.Or(writes.apply(ctx, client, run), writes.diffFailure)
	})
}

func makePlan(ctx context.Context, client *github.Client, run *Run) (*plan, error) {
	existing, err := listPosted(ctx, client, run.Number, run.scope())
	if err != nil {
		return nil, err
	}
	writes := &plan{}
	writes.planSummary(run, existing.summaries)
	topics, room := writes.planExisting(run, existing)
	if len(topics) == 0 || room <= 0 {
		return writes, nil
	}
	var files []github.ChangedFile
	if files, writes.diffFailure = client.ChangedFiles(ctx, run.Number, filesOf(topics)); writes.diffFailure == nil {
		writes.planNew(run.scope(), topics, newDiff(files), room)
	}
	return writes, nil
}

func filesOf(topics []*topic) map[string]bool {
	paths := map[string]bool{}
	for _, t := range topics {
		for _, d := range t.drafts(maxPlacesTried) {
			for _, at := range d.locations() {
				paths[at.File] = true
			}
		}
	}
	delete(paths, "")
	return paths
}

// apply posts the review last: it is the write most often refused, and the summary can stand in for it.
func (p *plan) apply(ctx context.Context, client *github.Client, run *Run) error {
	if p.newSummary != "" {
		if err := client.CreateComment(ctx, run.Number, p.newSummary); err != nil {
			return err
		}
	}
	for _, e := range p.edits {
		if err := client.EditComment(ctx, e.comment, e.body); err != nil {
			return err
		}
	}
	for _, comment := range p.deletions {
		if err := client.DeleteComment(ctx, comment); err != nil {
			return err
		}
	}
	if len(p.newComments) == 0 {
		return nil
	}
	return client.CreateReview(ctx, run.Number, run.Head, reviewBody, p.newComments)
}
