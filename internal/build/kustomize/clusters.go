package kustomize

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdgate/crdgate/internal/resource"
	"github.com/crdgate/crdgate/internal/source"
)

// Flux Kustomizations are themselves objects in the build of another. The topmost such build stands for a cluster, and is known by its folder.
// When a cluster's builds lose a Kustomization, Flux prunes it and all that it applied, although its file may stay.

// findClusters fills in the clusters of each Flux Kustomization.
func findClusters(ctx context.Context, roots []applied) error {
	holders := map[string][]*applied{}
	for i := range roots {
		// Below a folder that Flux applies, only what that folder's build takes is applied.
		isAround := func(other applied) bool {
			return other.pointers != nil && strings.HasPrefix(roots[i].folder, other.appliedFolder()+"/")
		}
		if roots[i].pointers == nil && slices.ContainsFunc(roots, isAround) {
			continue
		}
		held, err := roots[i].heldPointers(ctx, roots)
		if err != nil {
			return err
		}
		for _, p := range held {
			holders[p.id()] = append(holders[p.id()], &roots[i])
		}
	}
	var clustersOf func(root *applied, isSeen map[*applied]bool) []string
	clustersOf = func(root *applied, isSeen map[*applied]bool) (folders []string) {
		isSeen[root] = true
		for _, p := range root.pointers {
			for _, holder := range holders[p.id()] {
				if !isSeen[holder] {
					folders = append(folders, clustersOf(holder, isSeen)...)
				}
			}
		}
		if !slices.ContainsFunc(root.pointers, func(p pointer) bool { return holders[p.id()] != nil }) {
			return []string{root.appliedFolder()}
		}
		return folders
	}
	for _, root := range roots {
		for i, p := range root.pointers {
			for _, holder := range holders[p.id()] {
				for _, folder := range clustersOf(holder, map[*applied]bool{}) {
					root.pointers[i].clusters = append(root.pointers[i].clusters, cluster{folder, !holder.isNeverPruned})
				}
			}
		}
	}
	return nil
}

// cluster is one that has a Flux Kustomization.
type cluster struct {
	folder string
	// prunes says that the Kustomization is deleted there if the build loses it.
	prunes bool
}

func (a *applied) appliedFolder() string {
	if a.pointers != nil {
		return a.pointers[0].folder
	}
	return a.folder
}

// heldPointers returns the Flux Kustomizations of other roots that stand in the root's resources, and that none of its patches deletes.
func (a *applied) heldPointers(ctx context.Context, roots []applied) (held []pointer, _ error) {
	isResource := map[*source.File]bool{}
	for _, r := range a.allReferences {
		isResource[r.file] = isResource[r.file] || r.role == asResource
	}
	for _, other := range roots {
		for _, p := range other.pointers {
			if p.isFlux && isResource[p.file] && other.kustomization != a.kustomization {
				held = append(held, p)
			}
		}
	}
	if held == nil {
		return nil, nil
	}
	deleted, err := a.deletedKustomizations(ctx)
	return slices.DeleteFunc(held, func(p pointer) bool { return slices.Contains(deleted, p.ownName) }), err
}

// deletedKustomizations returns the names of the Flux Kustomizations that a patch takes out of the build.
func (k *kustomization) deletedKustomizations(ctx context.Context) (names []string, _ error) {
	for _, owner := range k.closure() {
		for _, patch := range owner.patches() {
			text := []byte(patch.Patch)
			if f := owner.reference(patch.Path).file; f != nil {
				var err error
				if text, err = read(ctx, f); err != nil {
					return nil, err
				}
			}
			parts, _ := resource.Parse(text, "$patch") // What cannot be read deletes nothing.
			for _, part := range parts {
				_, name := part.Name()
				target := cmp.Or(patch.Target, &types.Selector{})
				if part.Root().StringAt("$patch") == "delete" && cmp.Or(target.Kind, part.Kind) == "Kustomization" {
					names = append(names, cmp.Or(target.Name, name))
				}
			}
		}
	}
	return names, nil
}

// withoutPruned takes out the Flux Kustomizations that a cluster loses with the change, and the roots that only those applied.
func withoutPruned(now, before []applied, side *source.Snapshot) (kept []applied) {
	had, wasInner := map[string][]cluster{}, map[string]bool{}
	for _, a := range before {
		for _, k := range a.closure()[1:] {
			wasInner[k.folder] = true
		}
		for _, p := range a.pointers {
			had[p.id()], wasInner[p.folder] = p.clusters, wasInner[p.folder] || p.clusters != nil
		}
	}
	for _, clusters := range had {
		for _, c := range clusters {
			wasInner[c.folder] = false
		}
	}
	for _, a := range now {
		// A kustomization that cannot be read may still list them.
		if slices.ContainsFunc(a.closure(), func(k *kustomization) bool { return !k.isValid }) {
			return now
		}
		isStillApplied := a.pointers == nil
		a.pointers = slices.DeleteFunc(slices.Clone(a.pointers), func(p pointer) bool {
			// A folder that has only lost its parent is no cluster.
			has := slices.DeleteFunc(slices.Clone(p.clusters), func(c cluster) bool { return wasInner[c.folder] })
			hasMoved := slices.ContainsFunc(has, func(c cluster) bool { return !c.isAmong(had[p.id()]) })
			isPruned := !hasMoved && slices.ContainsFunc(had[p.id()], func(c cluster) bool { return c.prunesIn(side) && !c.isAmong(has) })
			isStillApplied = isStillApplied || !isPruned || len(has) > 0
			return isPruned
		})
		if isStillApplied {
			kept = append(kept, a)
		}
	}
	return kept
}

func (c cluster) isAmong(others []cluster) bool {
	return slices.ContainsFunc(others, func(other cluster) bool { return other.folder == c.folder })
}

// prunesIn is false once the cluster's folder is gone, since Flux then only reports that.
func (c cluster) prunesIn(side *source.Snapshot) bool {
	return c.prunes && len(side.Below(c.folder)) > 0
}
