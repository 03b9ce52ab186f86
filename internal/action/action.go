// Package action is the GitHub Action. It turns the runner's
// inputs and event into one check, and the result into what the job shows.
package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/sethvargo/go-githubactions"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/github"
	"github.com/crdgate/crdgate/internal/report"
)

// The exit codes.
const (
	exitPassed = iota
	exitFailed
	exitUnable
)

// job is one run of the action.
type job struct {
	getenv func(string) string
	stdout io.Writer
	runner *githubactions.Action
	// sleep is nil but in tests.
	sleep func(context.Context, time.Duration) error

	inputs inputs
	event  event
	// client is nil when two folders are compared outside any change.
	client *github.Client
	// notes are sentences about the run that join the result's.
	notes []string
}

// Main runs the action and returns its exit code.
func Main(ctx context.Context, getenv func(string) string, stdout io.Writer) int {
	return newJob(getenv, stdout).run(ctx)
}

func newJob(getenv func(string) string, stdout io.Writer) *job {
	runner := githubactions.New(githubactions.WithGetenv(getenv), githubactions.WithWriter(stdout))
	return &job{getenv: getenv, stdout: stdout, runner: runner}
}

func (j *job) run(ctx context.Context) int {
	result, err := j.checkAndComment(ctx)
	if err != nil {
		j.reportFailure(err)
		return exitUnable
	}
	return j.show(result)
}

// show writes a result to the job's log, summary and outputs, and returns the exit code.
func (j *job) show(result *finding.Result) int {
	if j.getenv("RUNNER_DEBUG") == "1" {
		report.Stacks(j.stdout, result)
	}
	j.summarise(report.Markdown(result, report.MaxJobSummary))
	if err := errors.Join(report.Annotations(j.stdout, result), j.writeSARIF(result)); err != nil {
		j.reportFailure(err)
		return exitUnable
	}
	j.setOutputs(string(result.Verdict), result.Count(finding.Error), result.Count(finding.Warning))
	if result.Verdict == finding.Fail {
		return exitFailed
	}
	return exitPassed
}

func (j *job) checkAndComment(ctx context.Context) (result *finding.Result, err error) {
	if j.inputs, err = readInputs(j.runner); err != nil {
		return nil, err
	}
	if j.event, err = readEvent(j.getenv); err != nil {
		return nil, err
	}
	if j.inputs.hasFolders() && j.inputs.base == "" && !j.event.namesBase() {
		result, err = j.checkFoldersAlone(ctx)
		return j.withNotes(result), err
	}
	if j.client, err = j.connect(); err != nil {
		return nil, err
	}
	change, err := j.identifyChange(ctx)
	if err != nil {
		return nil, err
	}
	result, configChanged, err := j.checkChange(ctx, change)
	if err != nil {
		return nil, err
	}
	j.comment(ctx, change, j.withNotes(result), configChanged)
	return j.withNotes(result), nil
}

func (j *job) connect() (*github.Client, error) {
	for _, name := range []string{"GITHUB_API_URL", "GITHUB_REPOSITORY"} {
		if j.getenv(name) == "" {
			return nil, fmt.Errorf("%s is not set: outside GitHub Actions, use `crdgate check`", name)
		}
	}
	return github.NewClient(github.Config{
		APIURL:     j.getenv("GITHUB_API_URL"),
		GraphQLURL: j.getenv("GITHUB_GRAPHQL_URL"),
		Repository: j.getenv("GITHUB_REPOSITORY"),
		Token:      j.inputs.token,
		Sleep:      j.sleep,
	})
}

func (j *job) note(format string, args ...any) {
	j.notes = append(j.notes, fmt.Sprintf(format, args...))
}

// withNotes returns a copy of the result that has the job's notes too.
func (j *job) withNotes(result *finding.Result) *finding.Result {
	if result == nil {
		return nil
	}
	noted := *result
	noted.Notes = slices.Concat(j.notes, result.Notes)
	return &noted
}

// log writes a line that may hold text from the pull request.
func (j *job) log(format string, args ...any) {
	j.runner.Infof("%s", report.LogLine(fmt.Sprintf(format, args...)))
}
