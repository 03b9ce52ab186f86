// Package helm finds the charts in a tree, has Helm's engine render them, and says what an upgrade does to their CRDs.
package helm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/helm/engine"
	"github.com/crdgate/crdgate/internal/build/remote"
	"github.com/crdgate/crdgate/internal/build/sandbox"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
)

// Builder builds charts, as folders and as archives.
type Builder struct {
	Scope    source.Scope
	Settings *policy.Policy
	// Pins gets the dependencies that are not committed. It is nil if there is no old side, and so no pin moves.
	Pins *remote.Follower

	// listings holds the listing of each target.
	listings sync.Map
}

// Build renders the old chart as an installation and the new one as its upgrade, if either holds CRDs.
func (b *Builder) Build(ctx context.Context, job build.Job) (build.Result, error) {
	u := &upgrade{old: b.chartOf(job.Old), new: b.chartOf(job.New), oldStays: job.OldStays, scope: b.Scope}
	for _, c := range u.sides() {
		if len(u.values) == 0 {
			u.values = b.Settings.ValuesFor(c.root)
		}
	}
	if err := parallel.Both(func() error { return u.old.read(ctx) }, func() error { return u.new.read(ctx) }); err != nil {
		return build.Result{}, err
	}
	if u.reportUnreadArchive() {
		return build.Result{Report: u.report}, nil
	}
	// A search downloads nothing.
	if job.Wanted == nil && b.Pins != nil {
		if err := u.fetchDependencies(ctx, b.Pins); err != nil {
			return build.Result{}, err
		}
	}
	return u.build(ctx, job.Wanted)
}

func (u *upgrade) build(ctx context.Context, wanted func([]byte) bool) (build.Result, error) {
	if !u.holdsCRDs(wanted) {
		result := build.Result{Report: u.report}
		if u.new != nil && u.new.metadata.Name != "" && len(u.new.remoteDependencies()) == 0 && !u.isLibrary() {
			result.New.Release = u.new.releaseOf(&engine.Release{})
		}
		return result, nil
	}
	if isRepeat, err := u.new.isPackageOfFolder(ctx); isRepeat || err != nil {
		return build.Result{}, err
	}
	u.checkUnrendered()
	releases, err := u.render(ctx)
	if err != nil {
		return build.Result{}, err
	}
	switchedOn, err := u.renderSwitchedOn(ctx, releases)
	if err != nil {
		return build.Result{}, err
	}
	before, after := u.outputs(releases, switchedOn)
	if !u.isLibrary() && !u.isOfTwoCharts() {
		u.checkRelease(releases)
		u.checkTemplates(releases)
		u.checkFileSizes()
	}
	// A download on one side alone would look like a deletion.
	if u.renders(releases) {
		before.Files, after.Files = append(before.Files, u.fetchedFiles(u.old, releases.Old)...), append(after.Files, u.fetchedFiles(u.new, releases.New)...)
	}
	u.notePins(releases.Old)
	if releases.New.Renders() {
		after.Release = u.new.releaseOf(releases.New)
	}
	for _, f := range after.Files {
		f.Release = after.Release
	}
	return build.Result{Old: before, New: after, Report: u.report}, nil
}

func (b *Builder) chartOf(target *build.Target) *chart {
	if target == nil {
		return nil
	}
	listed, _ := b.listings.Load(target)
	return new(*listed.(*chart))
}

// upgrade is one chart before and after the change. Either side may be nil.
type upgrade struct {
	old, new *chart
	// oldStays says that old is an earlier version of the chart, which the change leaves beside the new one.
	oldStays bool
	scope    source.Scope
	values   []policy.ChartValues
	report   finding.Report
}

// sides returns those that are not nil.
func (u *upgrade) sides() []*chart {
	return slices.DeleteFunc([]*chart{u.old, u.new}, func(c *chart) bool { return c == nil })
}

func (u *upgrade) latest() *chart {
	return cmp.Or(u.new, u.old)
}

// renders reports whether each side that there is has rendered.
func (u *upgrade) renders(releases engine.Releases) bool {
	return (u.old == nil || releases.Old.Renders()) && (u.new == nil || releases.New.Renders())
}

func (u *upgrade) isLibrary() bool {
	return !slices.ContainsFunc(u.sides(), func(c *chart) bool { return !c.metadata.isLibrary() })
}

// isOfTwoCharts reports whether the sides, once read, turn out to share only file names, as all charts from `helm create` do.
func (u *upgrade) isOfTwoCharts() bool {
	if u.old == nil || u.new == nil || u.old.root == u.new.root || u.old.metadata.Name == u.new.metadata.Name {
		return false
	}
	return !slices.ContainsFunc(u.new.members, (*member).mayHoldCRD)
}

// render returns no release for a library, and reports a chart that passes a limit or lacks its values.
func (u *upgrade) render(ctx context.Context) (engine.Releases, error) {
	if u.isLibrary() {
		return engine.Releases{}, nil
	}
	releases, err := u.runEngine(ctx, func(*chart, *engine.Chart) {})
	_, isOverLimit := errors.AsType[sandbox.LimitError](err)
	switch {
	case isOverLimit:
		u.reportUnchecked("rendering " + err.Error())
	case errors.Is(err, errNoValues):
		u.reportUnchecked(err.Error())
	default:
		return releases, err
	}
	return engine.Releases{}, nil
}

// runEngine lets edit see the input of each side first.
func (u *upgrade) runEngine(ctx context.Context, edit func(*chart, *engine.Chart)) (engine.Releases, error) {
	if slices.ContainsFunc(u.sides(), func(c *chart) bool { return c.isOversized }) {
		return engine.Releases{}, errTooLarge
	}
	oldValues, newValues, err := u.readValues(ctx)
	if err != nil {
		return engine.Releases{}, err
	}
	input := func(c *chart, values [][]byte) *engine.Chart {
		own := c.input(values)
		if c != nil {
			edit(c, own)
		}
		return own
	}
	settings := u.latest().settings
	return engine.Render.Run(ctx, engine.Upgrade{
		Old: input(u.old, oldValues), New: input(u.new, newValues), ReleaseName: settings.ReleaseName, Namespace: settings.Namespace, IsTemplated: settings.IsTemplated,
	}, sandbox.DefaultLimits)
}
