// Package pin finds the version pins of a repository, and builds both sides of each that a change moves.
package pin

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/helm"
	"github.com/crdgate/crdgate/internal/build/remote"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// Builder builds pins. All those of a tree are one target, since only building it tells which version and source each has.
type Builder struct {
	Scope    source.Scope
	Settings *policy.Policy
	// Overlays builds the objects in which pins stand.
	Overlays build.ObjectBuilder
	// Follower is nil if there is no old side, and so no pin moves.
	Follower *remote.Follower

	// declarations holds those of each file by its hash.
	declarations sync.Map
}

// pin is a remote.Pin with the way in which it is installed.
type pin struct {
	remote.Pin
	helm.Settings
	// isManifest says that the pin names a file of objects, and no chart.
	isManifest bool
	// id is equal on both sides of a change. place tells apart the pins with one id, as those of two clusters.
	id, place string
	// inputs are the files in which it, its source and its values are written.
	inputs []*source.File
}

// file is a path in the folder of the pin's overlay, or of its file.
func (p *pin) file() string {
	folder, _, _ := strings.Cut(p.place, "\x00")
	return path.Join(folder, path.Base(p.inputs[0].Path))
}

// Noun implements build.Builder.
func (*Builder) Noun() string { return "pin" }

// IdleSettings implements build.Builder.
func (*Builder) IdleSettings(*source.Diff) []string { return nil }

func (b *Builder) mayBeInput(name string) bool {
	isOfKnownForm := source.IsManifestName(name) || path.Base(name) == "Kustomization" || strings.HasSuffix(name, ".yaml.gotmpl")
	return isOfKnownForm && !strings.HasPrefix(name, ".github/") && !b.Settings.Excludes(name) && b.Scope.ExcludedFolder(name) == ""
}

// IsReached implements build.Builder.
func (b *Builder) IsReached(diff *source.Diff) bool {
	return b.Follower != nil && diff.Old.Exists() && len(diff.Changes(b.mayBeInput)) > 0
}

// Targets implements build.Builder.
func (b *Builder) Targets(_ context.Context, side *source.Snapshot) ([]*build.Target, error) {
	target := &build.Target{Builder: b, Side: side, Root: ".", Inputs: map[string]*source.File{}}
	for _, f := range side.Below(".") {
		if f.Kind == source.Regular && b.mayBeInput(f.Path) {
			target.Inputs[f.Path] = f
		}
	}
	return []*build.Target{target}, nil
}

// Build implements build.Builder. A search downloads nothing.
func (b *Builder) Build(ctx context.Context, job build.Job) (result build.Result, _ error) {
	if job.Old == nil || job.New == nil {
		return result, nil
	}
	diff := &source.Diff{Old: job.Old.Side, New: job.New.Side, Scope: b.Scope}
	if mayMove, err := b.mayMovePins(ctx, diff); !mayMove || err != nil {
		return result, err
	}
	moves, err := b.findMoves(ctx, diff)
	if err != nil {
		return result, err
	}
	results, err := parallel.Map(ctx, moves, b.follow)
	for i, own := range results {
		for _, f := range slices.Concat(own.Old.Files, own.New.Files) {
			f.Key, f.PinnedIn, f.AlsoPinnedIn = fmt.Sprint(i, " ", f.Key), moves[i].places, moves[i].otherPlaces
		}
		result.Old.Files, result.New.Files = append(result.Old.Files, own.Old.Files...), append(result.New.Files, own.New.Files...)
		result.Add(own.Report)
	}
	return result, err
}

// maxFileSize is far above that of a file with pins, and spares reading large CRDs.
const maxFileSize = 1 << 20

// mayMovePins spares reading the whole tree for a change to CRDs alone.
func (b *Builder) mayMovePins(ctx context.Context, diff *source.Diff) (bool, error) {
	var changed []*source.File
	for _, change := range diff.Changes(b.mayBeInput) {
		changed = append(changed, change.New, change.Old)
	}
	changed = slices.DeleteFunc(changed, func(f *source.File) bool { return f == nil || f.Kind != source.Regular })
	if err := source.Prefetch(ctx, changed); err != nil {
		return false, err
	}
	var mayMove atomic.Bool
	err := parallel.Each(ctx, changed, func(ctx context.Context, f *source.File) error {
		if f.Size() > maxFileSize || mayMove.Load() {
			return nil
		}
		data, err := f.Read(ctx)
		if !crdfile.Holds(data) || len(objectsIn(data)) > 0 {
			mayMove.Store(true)
		}
		return err
	})
	return mayMove.Load(), err
}

func (b *Builder) follow(ctx context.Context, m move) (build.Result, error) {
	got, err := b.Follower.Follow(ctx, m.pins())
	if err != nil || !got.AreWhole {
		return build.Result{Report: got.Report}, err
	}
	// What is downloaded stands below the pin's file, as in an archive, so that the scope applies to it.
	latest := m.latest()
	inTree := path.Join(latest.inputs[0].Path, path.Base(latest.Name()))
	if latest.isManifest {
		return manifests(m, inTree, got), nil
	}
	side := func(p *pin, archive []byte) *helm.Pinned {
		if p == nil {
			return nil
		}
		return &helm.Pinned{Settings: p.Settings, Path: inTree, Archive: archive}
	}
	scope := b.Scope
	scope.Filter = &policy.Policy{}
	return helm.BuildPinned(ctx, scope, m.pins(), side(m.old, got.Old), side(m.new, got.New))
}

// manifests returns the two files of a kustomization's remote resource.
func manifests(m move, inTree string, got remote.Downloads) (result build.Result) {
	line := m.pins().Source()
	output := func(p *pin, data []byte) build.Output {
		switch {
		case p == nil:
			return build.Output{}
		case !crdfile.LooksLikeManifest(data):
			result.Diagnose(rules.PinUnchecked(line, "the download holds no Kubernetes object"))
		}
		file := source.InMemory(inTree, path.Join(p.At.File, p.Release(), p.Name()), data)
		result.Pin(file.Name(), &line)
		return build.Output{Files: []*build.File{{File: file, Key: "manifest", Via: inTree, IsFetched: true}}}
	}
	before, after := output(m.old, got.Old), output(m.new, got.New)
	if len(result.Diagnostics) == 0 && (crdfile.Holds(got.Old) || crdfile.Holds(got.New)) {
		result.Old, result.New = before, after
	}
	return result
}

// ReadBase returns what the base of a change says about pins.
func (b *Builder) ReadBase(ctx context.Context, side *source.Snapshot) (remote.Base, error) {
	base := remote.Base{Sources: map[remote.Ref]bool{}}
	t, err := b.readTree(ctx, side)
	if err != nil {
		return base, err
	}
	for _, p := range t.pins(ctx) {
		base.Sources[p.Source()] = p.Obstacle == "" || base.Sources[p.Source()]
	}
	for _, declared := range t.files {
		base.AppliesCRDsFolders = base.AppliesCRDsFolders || declared.appliesCRDsFolders
		for _, dependency := range declared.dependencies {
			base.Sources[dependency] = true
		}
	}
	return base, t.err
}
