package kustomize

import (
	"slices"

	"github.com/crdgate/crdgate/internal/source"
)

// withoutSwitchedOff leaves out what only those Flux Kustomizations apply that the change takes out of another's build.
// Their files may stay, but Flux prunes them, and with them all that they applied.
func withoutSwitchedOff(now, before []applied) []applied {
	// A kustomization that cannot be read may still list them.
	for _, a := range now {
		if slices.ContainsFunc(a.closure(), func(k *kustomization) bool { return !k.isValid }) {
			return now
		}
	}
	parents, oldParents := parentsOf(now), parentsOf(before)
	isOff := map[string]bool{}
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for id, own := range parents {
			wasPruned := slices.ContainsFunc(oldParents[id], func(parent pointer) bool { return parent.prunes })
			isApplied := slices.ContainsFunc(own, func(parent pointer) bool { return !isOff[parent.id()] })
			if wasPruned && !isApplied && !isOff[id] {
				isOff[id], hasGrown = true, true
			}
		}
	}
	var kept []applied
	for _, a := range now {
		isPointedAt := a.pointers != nil
		a.pointers = slices.DeleteFunc(slices.Clone(a.pointers), func(p pointer) bool { return isOff[p.id()] })
		if !isPointedAt || len(a.pointers) > 0 {
			kept = append(kept, a)
		}
	}
	return kept
}

// parentsOf returns, by the ID of each Flux Kustomization, the other ones whose builds hold its file.
func parentsOf(roots []applied) map[string][]pointer {
	byFile := map[*source.File][]pointer{}
	for _, root := range roots {
		for _, r := range root.allReferences {
			if r.role == asResource {
				byFile[r.file] = append(byFile[r.file], root.pointers...)
			}
		}
	}
	parents := map[string][]pointer{}
	for _, root := range roots {
		for _, p := range root.pointers {
			if p.isFlux {
				parents[p.id()] = slices.DeleteFunc(slices.Clone(byFile[p.file]), func(parent pointer) bool { return !parent.isFlux || parent.id() == p.id() })
			}
		}
	}
	return parents
}
