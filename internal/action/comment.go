package action

import (
	"context"
	"errors"
	"time"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/github"
	"github.com/crdgate/crdgate/internal/review"
)

// commentTimeout keeps comments from holding up the verdict for long.
const commentTimeout = 5 * time.Minute

// comment brings the pull request's comments up to date. Whatever goes wrong is only noted.
func (j *job) comment(ctx context.Context, c change, result *finding.Result, configChanged bool) {
	if !j.inputs.comment || c.commentOn == 0 {
		return
	}
	if !j.inputs.commentChanges {
		result = new(*result)
		result.Changes = nil
	}
	ctx, cancel := context.WithTimeout(ctx, commentTimeout)
	defer cancel()
	err := review.Publish(ctx, j.client, &review.Run{
		Number: c.commentOn, Head: c.head, Step: j.stepIdentity(),
		Result: result, OnLines: !j.inputs.hasFolders(), ConfigChanged: configChanged,
	})
	switch {
	case github.IsReadOnly(err):
		j.note("No comment is posted, because the token is read-only. That is normal for forks and Dependabot; " +
			`elsewhere, give the job the permission "pull-requests: write". The verdict is the same.`)
	case errors.Is(err, review.ErrSuperseded):
		j.note("No comment is posted, because %v.", err)
	case err != nil:
		j.note("The comments are not up to date, but the verdict stands: %v.", err)
	}
}

// stepIdentity includes the inputs that choose what is checked, as nothing else tells two calls of a reusable workflow apart.
// Comments are stored under it, so a change to it would orphan those on open pull requests.
func (j *job) stepIdentity() []string {
	identity := []string{j.getenv("GITHUB_WORKFLOW"), j.getenv("GITHUB_JOB"), j.getenv("GITHUB_ACTION")}
	for _, input := range []string{"comment-scope", "paths", "config", "old", "new", "kubernetes-version"} {
		identity = append(identity, j.runner.GetInput(input))
	}
	// Inputs that came later count only when they are set, so that the other steps keep their identity.
	for _, input := range []string{"objects", "breaks"} {
		if value := j.runner.GetInput(input); value != "" {
			identity = append(identity, input+"="+value)
		}
	}
	return identity
}
