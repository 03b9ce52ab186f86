// Package gate runs the whole check over two trees, in parallel and in bounded memory.
//
// Each changed file is read with its old side, its CRDs are paired and checked,
// and the documents are let go. What is left unpaired is kept as a small index
// and read again once its partner is known. Unchanged files are read only to
// answer a question that a finding depends on.
package gate

import (
	"context"
	"sync"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// Options say what to check.
type Options struct {
	// Old is nil when there is no old side.
	Old, New source.Tree
	// Policy is the default one if nil.
	Policy *policy.Policy
	// Paths limits the check to these files, folders and globs of the trees.
	Paths []string
	// DefaultExcludes leaves out testdata, vendor and node_modules folders, unless Paths names them.
	DefaultExcludes bool
	// Released is the last release, if there is one, and ReleaseName its tag.
	// It is not even listed unless there is a break.
	Released    source.Tree
	ReleaseName string
	// OldPrefix and NewPrefix are folders to put before each side's file names in the result.
	OldPrefix, NewPrefix string
	// Progress is told how many of the changed files are done, one call at a time.
	Progress func(done, total int)
}

// Run checks what changed between the trees and gives the verdict. An error
// means that it could not do so, as when a file cannot be fetched.
func Run(ctx context.Context, options Options) (*finding.Result, error) {
	return newRun(options, rules.Check).do(ctx)
}

// run is the state of one Run.
type run struct {
	Options
	check    func(rules.Pair) []finding.Finding
	scope    scope
	old, new *side
	// checked holds the findings for each checkKey.
	checked sync.Map

	// mutex guards the rest while files are worked on in parallel.
	mutex       sync.Mutex
	result      finding.Result
	comparisons []*comparison
	// departures are CRDs that left their file, and arrivals those that are new in theirs.
	departures []departure
	arrivals   []*place
	filesDone  int
}

func newRun(options Options, check func(rules.Pair) []finding.Finding) *run {
	if options.Policy == nil {
		options.Policy = &policy.Policy{}
	}
	return &run{Options: options, check: check, scope: newScope(options)}
}

func (r *run) do(ctx context.Context) (*finding.Result, error) {
	steps := []func(context.Context) error{
		r.listTrees,
		r.checkChangedFiles,
		r.checkLeftovers,
		r.applyWebhookPatches,
		r.softenUnreleased,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r.conclude(), nil
}

// record runs an update of the state that workers share.
func (r *run) record(update func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	update()
}
