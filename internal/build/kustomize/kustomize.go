// Package kustomize finds the kustomizations that are applied, has Kustomize's own library build them, and says what becomes of their CRDs.
package kustomize

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/sandbox"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// Builder builds kustomizations.
type Builder struct {
	Scope    source.Scope
	Settings *policy.Policy
	// Change tells which Flux Kustomizations a cluster loses. It is nil where only one tree is built.
	Change *source.Diff
	Runs   Runs

	// trees holds a func() (*tree, error) for each snapshot, and roots the applied kustomization of each target.
	trees, roots sync.Map
	// pointers holds those of each file by its hash.
	pointers sync.Map
}

// admits leaves the include list aside, which is about the files of CRDs.
func (b *Builder) admits(name string) bool {
	return !b.Settings.Excludes(name) && b.Scope.ExcludedFolder(name) == ""
}

// Noun implements build.Builder.
func (*Builder) Noun() string { return "kustomization" }

// IsReached implements build.Builder.
func (b *Builder) IsReached(diff *source.Diff) bool {
	mayBeInput := func(name string) bool {
		// A replacement may take its value from a generator's variables.
		hasVariables := slices.Contains([]string{".env", ".properties"}, path.Ext(name))
		return (source.IsManifestName(name) || isKustomizationName(name) || hasVariables) && !strings.HasPrefix(name, ".github/")
	}
	return (b.mayHaveTargets(diff.Old) || b.mayHaveTargets(diff.New)) && len(diff.Changes(mayBeInput)) > 0
}

// mayHaveTargets goes by paths. Flux also applies folders without a kustomization, and its repositories are laid out by cluster.
func (b *Builder) mayHaveTargets(side *source.Snapshot) bool {
	return slices.ContainsFunc(side.Below("."), func(f *source.File) bool {
		return (isKustomizationName(f.Path) || strings.Contains(f.Path, "flux") || source.HasSegment(f.Path, "clusters")) && b.admits(f.Path)
	})
}

// IdleSettings implements build.Builder for the list of kustomizations.
func (b *Builder) IdleSettings(diff *source.Diff) (notes []string) {
	var folders []string
	for _, f := range slices.Concat(diff.Old.Below("."), diff.New.Below(".")) {
		if isKustomizationName(f.Path) {
			folders = append(folders, path.Dir(f.Path))
		}
	}
	for _, glob := range b.Settings.IdleKustomizations(folders) {
		notes = append(notes, fmt.Sprintf("In the configuration's kustomizations, %q matches no folder with a kustomization.", glob))
	}
	return notes
}

func (b *Builder) treeOf(ctx context.Context, side *source.Snapshot) (*tree, error) {
	once, _ := b.trees.LoadOrStore(side, sync.OnceValues(func() (*tree, error) { return readTree(ctx, side, b.admits) }))
	return once.(func() (*tree, error))()
}

// Targets implements build.Builder.
func (b *Builder) Targets(ctx context.Context, side *source.Snapshot) (targets []*build.Target, _ error) {
	t, err := b.treeOf(ctx, side)
	if err != nil {
		return nil, err
	}
	roots, err := b.findApplied(ctx, t)
	for _, root := range roots {
		targets = append(targets, b.targetOf(side, root))
	}
	return targets, err
}

func (b *Builder) targetOf(side *source.Snapshot, root applied) *build.Target {
	target := &build.Target{Builder: b, Side: side, Root: root.name, Inputs: map[string]*source.File{}}
	for _, p := range root.pointers {
		target.Owners = append(target.Owners, p.id())
	}
	for _, k := range root.closure() {
		target.Inputs[relative(root.folder, k.file.Path)] = k.file
	}
	for _, r := range root.allReferences {
		if r.folder == nil && r.path != "" {
			target.Inputs[relative(root.folder, r.path)] = r.file
		}
	}
	b.roots.Store(target, root)
	return target
}

// side is a target with the contents of its inputs, and once it is built with its output.
type side struct {
	applied
	target *build.Target
	texts  map[*source.File][]byte
	Output
	leniency
}

// open reads a target's inputs. It returns nil for a nil target.
func (b *Builder) open(ctx context.Context, target *build.Target) (*side, error) {
	if target == nil {
		return nil, nil
	}
	root, _ := b.roots.Load(target)
	s := &side{applied: root.(applied), target: target, texts: map[*source.File][]byte{}}
	inputs := slices.Collect(maps.Values(target.Inputs))
	err := source.Prefetch(ctx, inputs)
	for _, f := range inputs {
		if f != nil && err == nil {
			s.texts[f], err = read(ctx, f)
		}
	}
	return s, err
}

// run builds a side, which may be nil. One with foreign entries gets more lenient until it builds.
func (b *Builder) run(ctx context.Context, s *side) (err error) {
	if s == nil {
		return nil
	}
	s.Output, err = b.runOnce(ctx, s.input(s.texts, asWritten))
	for lenient := withTargets; lenient <= withoutCopying && err == nil && s.Failure != "" && len(s.allForeign()) > 0; lenient++ {
		var output Output
		if output, err = b.runOnce(ctx, s.input(s.texts, lenient)); output.Failure == "" {
			s.Output, s.leniency = output, lenient
		}
	}
	return err
}

// Build builds both sides, if either has a CRD among its resources.
func (b *Builder) Build(ctx context.Context, job build.Job) (result build.Result, _ error) {
	var u upgrade
	err := parallel.Both(func() (err error) {
		u.old, err = b.open(ctx, job.Old)
		return err
	}, func() (err error) {
		u.new, err = b.open(ctx, job.New)
		return err
	})
	if err != nil {
		return result, err
	}
	oldFiles, newFiles := b.crdFiles(u.old), b.crdFiles(u.new)
	result.Report = u.reportRemotePatches(slices.Concat(oldFiles, newFiles))
	isWanted := func(f *build.File) bool { return job.Wanted == nil || job.Wanted(u.latest().texts[f.File]) }
	switch {
	case !slices.ContainsFunc(slices.Concat(oldFiles, newFiles), isWanted):
		return result, nil
	case job.Unpatched:
		return build.Result{New: build.Output{Files: newFiles, IsUnpatched: true}}, nil
	}
	err = parallel.Both(func() error { return b.run(ctx, u.old) }, func() error { return b.run(ctx, u.new) })
	if limit, isOverLimit := errors.AsType[sandbox.LimitError](err); isOverLimit {
		result.Diagnose(rules.KustomizationUnchecked(u.latest().locate(), "building it "+limit.Error()))
		result.Old.IsIncomplete, result.New.IsIncomplete = true, true
		return result, nil
	}
	if err != nil {
		return result, err
	}
	// Like is compared with like, so the files are read as they are unless both sides build.
	if result.Add(u.reportFailure()); u.old.hasFailed() || u.new.hasFailed() {
		result.Old.IsIncomplete, result.New.IsIncomplete = true, true
		return result, nil
	}
	u.edits = sync.OnceValue(u.findEdits)
	result.Old, result.New = u.output(u.old, oldFiles), u.output(u.new, newFiles)
	result.Add(u.compareBuilds(oldFiles, newFiles))
	if job.LostOwners != nil {
		result.Add(u.old.reportDropped(job.LostOwners, b.Change.New))
	}
	return result, nil
}

func (s *side) hasFailed() bool {
	return s != nil && s.Failure != ""
}

// crdFiles returns the resources that hold CRDs and that the configuration does not leave out.
func (b *Builder) crdFiles(s *side) (files []*build.File) {
	if s == nil {
		return nil
	}
	for owner, r := range s.allReferences {
		if r.role != asResource || r.file == nil || slices.ContainsFunc(files, func(f *build.File) bool { return f.File == r.file }) {
			continue
		}
		isIncluded := b.Settings.Includes(r.file.Path) || b.Settings.Includes(owner.file.Path) && !b.Settings.Excludes(r.file.Path)
		if isIncluded && crdfile.Holds(s.texts[r.file]) {
			files = append(files, &build.File{File: r.file, Key: r.file.Path, Via: owner.file.Path, ListedAt: owner.locate(r.written)})
		}
	}
	return files
}
