package kustomize

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/source"
)

// applied is a kustomization that someone applies.
type applied struct {
	*kustomization
	// isNeverPruned says that the tool which applies it deletes nothing.
	isNeverPruned bool
	// pointers are those that point at it.
	pointers []pointer
	// name is the same on both sides of a change. It is the folder that is applied, unless that is applied in several ways.
	name string
}

// tops returns those of some kustomizations that are no component, and that none of the others includes.
func tops(candidates []*kustomization) (found []*kustomization) {
	isIncluded := map[*kustomization]bool{}
	for _, k := range candidates {
		for _, included := range k.closure()[1:] {
			isIncluded[included] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(k *kustomization) bool { return isIncluded[k] || k.isComponent() })
}

// findApplied returns the candidates, but for those that Flux prunes with the change.
func (b *Builder) findApplied(ctx context.Context, t *tree) ([]applied, error) {
	found, err := b.findCandidates(ctx, t)
	if err != nil || b.Change == nil || t.side != b.Change.New || !slices.ContainsFunc(found, func(a applied) bool { return a.pointers != nil }) {
		return found, err
	}
	base, err := b.treeOf(ctx, b.Change.Old)
	if err != nil {
		return nil, err
	}
	before, err := b.findCandidates(ctx, base)
	return withoutPruned(found, before, t.side), err
}

// findCandidates returns the configured kustomizations. Without that setting, they are the tops of those
// outside tests and examples, and those that a Flux Kustomization or an Argo CD Application points at.
func (b *Builder) findCandidates(ctx context.Context, t *tree) (found []applied, _ error) {
	if !b.mayHaveTargets(t.side) {
		return nil, nil
	}
	if b.Settings.NamesKustomizations() {
		for _, k := range t.found {
			if b.Settings.IsApplied(k.folder) {
				found = append(found, applied{kustomization: k, name: k.folder})
			}
		}
		return found, nil
	}
	pointers, err := b.findPointers(ctx, t.side)
	if err != nil {
		return nil, err
	}
	candidates := slices.DeleteFunc(slices.Clone(t.found), func(k *kustomization) bool { return source.IsFixturePath(k.file.Path) })
	isPointedAt := map[*kustomization]bool{}
	for _, p := range withInheritedPatches(pointers) {
		k := t.byFolder[p.folder]
		if k != nil && k.isComponent() {
			continue
		}
		isPointedAt[k] = true
		// Kustomize takes no base that contains the overlay, as the root would.
		if (p.overlay != nil || k == nil && p.isFlux) && p.folder != "." {
			if k, err = t.wrap(ctx, p); err != nil {
				return nil, err
			}
		}
		if k == nil {
			continue
		}
		if at := slices.IndexFunc(found, func(a applied) bool { return a.kustomization == k }); at >= 0 {
			found[at].isNeverPruned, found[at].pointers = found[at].isNeverPruned && !p.prunes, append(found[at].pointers, p)
		} else {
			name := p.folder
			if slices.ContainsFunc(pointers, func(other pointer) bool { return other.folder == p.folder && other.name != p.name }) {
				name = k.folder
			}
			found = append(found, applied{k, !p.prunes, []pointer{p}, name})
		}
	}
	for _, k := range tops(candidates) {
		if !isPointedAt[k] {
			found = append(found, applied{kustomization: k, name: k.folder})
		}
	}
	return found, findClusters(ctx, found)
}
