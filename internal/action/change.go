package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdgate/crdgate/internal/github"
)

// acceptLabel on a pull request accepts all of its breaking findings.
const acceptLabel = "crdgate: accept"

// queueRef finds the pull request in a merge queue's branch, which is all that the event says of it.
var queueRef = regexp.MustCompile(`gh-readonly-queue/.+/pr-(\d+)-[0-9a-f]+$`)

// change is the two commits to compare.
type change struct {
	// old is empty if nothing came before, and head if a push deleted its branch.
	old, head string
	// baseTip is the base's newest commit, which has the configuration.
	baseTip string
	// baseBranch is the base's name or ref, if it has one.
	baseBranch string
	// labelled says that the pull request has acceptLabel.
	labelled bool
	// commentOn is the pull request that gets comments, or zero.
	commentOn int
}

func (j *job) identifyChange(ctx context.Context) (change, error) {
	switch {
	case j.event.isPullRequest():
		return j.pullRequestChange(ctx)
	case j.event.name == mergeGroupEvent:
		return j.queueChange(ctx)
	case j.event.name == pushEvent:
		return j.pushChange(ctx)
	case j.inputs.base == "":
		return change{}, fmt.Errorf("a %s event has nothing to compare with: set the input base to a branch, tag or commit", j.event.name)
	case j.event.commit == "":
		return change{}, errors.New("GITHUB_SHA is not set")
	}
	return j.sinceFork(ctx, j.inputs.base, j.event.commit)
}

// sinceFork is the change from the merge base to head, which is what GitHub shows as a pull request's diff.
func (j *job) sinceFork(ctx context.Context, base, head string) (change, error) {
	fork, err := j.client.Fork(ctx, base, head)
	return change{old: fork.MergeBase, head: head, baseTip: cmp.Or(fork.BaseTip, fork.MergeBase), baseBranch: base}, err
}

func (j *job) pullRequestChange(ctx context.Context) (change, error) {
	payload := j.event.PullRequest
	live, known := j.livePullRequest(ctx, payload.Number)
	// The payload's base commit can trail the branch by hours, and would blame this pull request for
	// others' commits. Once merged, though, the head is in the branch and only the payload knows the past.
	base := cmp.Or(live.BaseBranch, payload.Base.Ref)
	if known && !live.Open {
		base = payload.Base.SHA
	}
	c, err := j.sinceFork(ctx, cmp.Or(j.inputs.base, base), payload.Head.SHA)
	c.baseBranch, c.labelled = cmp.Or(j.inputs.base, live.BaseBranch, payload.Base.Ref), hasAcceptLabel(live)
	if known {
		c.commentOn = payload.Number
	}
	return c, err
}

func (j *job) queueChange(ctx context.Context) (c change, err error) {
	group := j.event.MergeGroup
	c = change{old: group.BaseSHA, head: group.HeadSHA, baseTip: group.BaseSHA, baseBranch: group.BaseRef}
	if j.inputs.base != "" {
		if c, err = j.sinceFork(ctx, j.inputs.base, group.HeadSHA); err != nil {
			return c, err
		}
	}
	match := queueRef.FindStringSubmatch(group.HeadRef)
	if match == nil {
		j.note("The merge queue's branch names no pull request, so the label %q cannot count.", acceptLabel)
		return c, nil
	}
	number, _ := strconv.Atoi(match[1])
	live, _ := j.livePullRequest(ctx, number)
	c.labelled = hasAcceptLabel(live)
	return c, nil
}

// livePullRequest asks the API, since a re-run replays the old payload. The check can do without the answer.
func (j *job) livePullRequest(ctx context.Context, number int) (live github.PullRequest, known bool) {
	live, err := j.client.PullRequest(ctx, number)
	if err != nil {
		j.note("The label %q cannot count and no comment is posted: %v.", acceptLabel, err)
	}
	return live, err == nil
}

func hasAcceptLabel(pull github.PullRequest) bool {
	return slices.ContainsFunc(pull.Labels, func(label string) bool { return strings.EqualFold(label, acceptLabel) })
}

func (j *job) pushChange(ctx context.Context) (change, error) {
	push := &j.event
	// For an annotated tag, After is the tag object's hash and not a commit's.
	head, defaultBranch := cmp.Or(push.HeadCommit.ID, push.After), push.Repository.DefaultBranch
	created, toDefault := push.Created || isNoCommit(push.Before), push.Ref == "refs/heads/"+defaultBranch
	switch {
	case push.Deleted || isNoCommit(push.After):
		return change{}, nil
	case j.inputs.base != "":
		return j.sinceFork(ctx, j.inputs.base, head)
	case created && toDefault:
		j.note("This is the first push to %s, so every CRD is new.", defaultBranch)
		return change{head: head}, nil
	case toDefault || !created && !push.Forced:
		return change{old: push.Before, head: head, baseTip: push.Before, baseBranch: push.Ref}, nil
	}
	// A rebase brings other people's commits, and the commit before it may be gone.
	c, err := j.sinceFork(ctx, defaultBranch, head)
	if errors.Is(err, github.ErrUnrelated) {
		j.note("This push shares no history with %s, so every CRD is new.", defaultBranch)
		return c, nil
	}
	j.note("This push is new or forced, so it is compared with its merge base with %s.", defaultBranch)
	return c, err
}

func isNoCommit(hash string) bool {
	return strings.Trim(hash, "0") == ""
}
