// Package inventory holds all builds of one side of a change, each made when it is first asked for. It is the only way to get a CRD.
package inventory

import (
	"context"
	"errors"
	"sync"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// Inventory is one side of a change. Its methods may be called concurrently.
type Inventory struct {
	*builds
	// view is nil if the CRDs are those of the builds themselves.
	view *view
	// parser is shared by the sides of a change, and keeps nothing of a large one.
	parser crdfile.Parser

	mutex sync.Mutex
	// entries has the CRDs of each changed file that was read, and room is how many more bytes of those may stay parsed.
	entries map[build.ID]summary
	room    int64
}

// builds are those of one tree.
type builds struct {
	Side  *source.Snapshot
	Scope source.Scope
	// Lags reports whether a path is that of a copy which follows its source later.
	Lags func(path string) bool
	// Builders are the ways of installing. The last takes the files that no other builds.
	Builders []build.Builder

	listing sync.Mutex
	targets map[build.Builder][]*build.Target
	// outputs holds the build.Output of each target that was built.
	outputs sync.Map
}

// OfChange returns the inventories of both sides of a change. earlier may be the zero Builds.
func OfChange(diff *source.Diff, settings *policy.Policy, earlier Builds) (before, after *Inventory) {
	model := Inventory{builds: &builds{Scope: diff.Scope, Lags: settings.Lags, Builders: newBuilders(diff, settings, earlier)}}
	return model.Like(diff.Old), model.Like(diff.New)
}

// Like returns the inventory of another tree, such as a release, with the same scope and settings.
func (inv *Inventory) Like(side *source.Snapshot) *Inventory {
	own := &builds{Side: side, Scope: inv.Scope, Lags: inv.Lags, Builders: inv.Builders, targets: map[build.Builder][]*build.Target{}}
	return &Inventory{builds: own, parser: inv.parser, entries: map[build.ID]summary{}}
}

// Targets returns what a builder can install from the tree.
func (b *builds) Targets(ctx context.Context, builder build.Builder) (targets []*build.Target, err error) {
	b.listing.Lock()
	defer b.listing.Unlock()
	targets, isListed := b.targets[builder]
	if !isListed {
		if targets, err = builder.Targets(ctx, b.Side); err == nil {
			b.targets[builder] = targets
		}
	}
	return targets, err
}

// Build runs jobs whose targets are those of two inventories, which keep the outputs for later searches.
func Build(ctx context.Context, before, after *Inventory, jobs []build.Job) ([]build.Result, error) {
	results, err := run(ctx, jobs)
	for i, result := range results {
		before.keep(jobs[i].Old, result.Old)
		after.keep(jobs[i].New, result.New)
	}
	return results, err
}

func run(ctx context.Context, jobs []build.Job) ([]build.Result, error) {
	return parallel.Map(ctx, jobs, func(ctx context.Context, job build.Job) (result build.Result, err error) {
		target := job.Latest()
		err = parallel.Try(func() (err error) {
			result, err = target.Builder.Build(ctx, job)
			return err
		})
		if panicked, ok := errors.AsType[*parallel.Panic](err); ok {
			result.Old.IsIncomplete, result.New.IsIncomplete = true, true
			result.Diagnose(rules.FailedOnFile(target.Side.Name(target.Root), panicked))
			return result, nil
		}
		return result, err
	})
}

// keep leaves out the plain files, which a change lists only as far as it needs them.
func (b *builds) keep(target *build.Target, output build.Output) {
	if target != nil && target.Builder != b.Plain() {
		b.outputs.LoadOrStore(target, output)
	}
}

// Plain returns the builder of the files that no other builds.
func (b *builds) Plain() build.Builder {
	return b.Builders[len(b.Builders)-1]
}
