package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
)

// event is what started the job. Of its payload it has the parts that say what changed.
type event struct {
	name string
	// commit is GITHUB_SHA, which for a pull request is not the commit to check.
	commit string

	PullRequest struct {
		Number     int
		Head, Base struct{ SHA, Ref string }
	} `json:"pull_request"`
	MergeGroup struct {
		HeadSHA string `json:"head_sha"`
		HeadRef string `json:"head_ref"`
		BaseSHA string `json:"base_sha"`
		BaseRef string `json:"base_ref"`
	} `json:"merge_group"`

	// Every event has Repository. The others are a push's.
	Ref, Before, After       string
	Created, Deleted, Forced bool
	HeadCommit               struct{ ID string } `json:"head_commit"`
	Repository               struct {
		DefaultBranch string `json:"default_branch"`
	}
}

// The events that have a base of their own.
const (
	pullRequestEvent       = "pull_request"
	pullRequestTargetEvent = "pull_request_target"
	mergeGroupEvent        = "merge_group"
	pushEvent              = "push"
)

func readEvent(getenv func(string) string) (event, error) {
	e := event{name: getenv("GITHUB_EVENT_NAME"), commit: getenv("GITHUB_SHA")}
	if e.name == "" {
		return e, errors.New("GITHUB_EVENT_NAME is not set: outside GitHub Actions, use `crdgate check`")
	}
	payload, err := os.ReadFile(getenv("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(payload, &e)
	}
	if !e.namesBase() {
		// Of another event only the default branch is wanted, and the check can do without it.
		return event{name: e.name, commit: e.commit, Repository: e.Repository}, nil
	}
	if err == nil && !e.isComplete() {
		err = errors.New("it does not say what changed")
	}
	if err != nil {
		return e, fmt.Errorf("cannot read the %s event in GITHUB_EVENT_PATH: %w", e.name, err)
	}
	return e, nil
}

func (e *event) namesBase() bool {
	return e.isPullRequest() || e.name == mergeGroupEvent || e.name == pushEvent
}

// isDefaultBranch takes a branch's name or its ref.
func (e *event) isDefaultBranch(branch string) bool {
	return branch != "" && strings.TrimPrefix(branch, "refs/heads/") == e.Repository.DefaultBranch
}

func (e *event) isPullRequest() bool {
	return e.name == pullRequestEvent || e.name == pullRequestTargetEvent
}

func (e *event) isComplete() bool {
	switch e.name {
	case pushEvent:
		return e.Before != "" && e.After != ""
	case mergeGroupEvent:
		return e.MergeGroup.HeadSHA != "" && e.MergeGroup.BaseSHA != ""
	}
	// With the number 0, go-github would list the comments of the whole repository.
	return e.PullRequest.Number != 0 && e.PullRequest.Head.SHA != ""
}
