package pairing

import (
	"maps"
	"path"
	"slices"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/source"
)

// pairTargets says which target each is an upgrade of: the one at its path, the
// version before it in the same folder, or one that is gone and had its files.
func pairTargets(before, after []*build.Target) (jobs []*build.Job) {
	byRoot := func(targets []*build.Target) map[string]*build.Target {
		roots := map[string]*build.Target{}
		for _, t := range targets {
			roots[t.Root] = t
		}
		return roots
	}
	oldRoots, newRoots := byRoot(before), byRoot(after)
	byOwners := followOwners(before, after)
	gone := slices.DeleteFunc(slices.Clone(before), func(t *build.Target) bool {
		return newRoots[t.Root] != nil || slices.ContainsFunc(byOwners, func(job *build.Job) bool { return job.Old == t })
	})
	for _, t := range after {
		if oldRoots[t.Root] == nil && slices.ContainsFunc(byOwners, func(job *build.Job) bool { return job.New == t }) {
			continue
		}
		job := &build.Job{Old: oldRoots[t.Root], New: t}
		if job.Old == nil {
			job.Old = predecessor(t, before, gone)
			job.OldStays = job.Old != nil && newRoots[job.Old.Root] != nil
		}
		jobs = append(jobs, job)
	}
	gone = slices.DeleteFunc(gone, func(t *build.Target) bool {
		return slices.ContainsFunc(jobs, func(job *build.Job) bool { return job.Old == t })
	})
	for _, t := range gone {
		// Clearing out one version, while others stay, changes no release.
		if slices.ContainsFunc(after, func(other *build.Target) bool { return isOfSeries(t, other) }) {
			continue
		}
		if renamed := mostAlike(t, jobs); renamed != nil {
			renamed.Old = t
		} else {
			jobs = append(jobs, &build.Job{Old: t})
		}
	}
	return append(jobs, byOwners...)
}

// followOwners returns the upgrades that come about because an owner now applies another target, or none.
func followOwners(before, after []*build.Target) (jobs []*build.Job) {
	for _, old := range before {
		lost, gained := slices.Clone(old.Owners), 0
		for _, t := range after {
			others := slices.DeleteFunc(slices.Clone(t.Owners), func(owner string) bool { return slices.Contains(old.Owners, owner) })
			lost = slices.DeleteFunc(lost, func(owner string) bool { return slices.Contains(t.Owners, owner) })
			if t.Root == old.Root {
				gained += len(others)
			} else if len(others) < len(t.Owners) {
				jobs = append(jobs, &build.Job{Old: old, New: t})
			}
		}
		// An owner that only moves to another file is lost under one ID and gained under another.
		if len(lost) > gained {
			jobs = append(jobs, &build.Job{Old: old, LostOwners: lost})
		}
	}
	return jobs
}

// predecessor returns the highest version below the target's own, or else a higher one that it replaces.
func predecessor(t *build.Target, before, gone []*build.Target) *build.Target {
	candidates := slices.DeleteFunc(slices.Clone(before), func(other *build.Target) bool {
		return !isOfSeries(t, other) || other.Version.GreaterThan(t.Version)
	})
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(slices.Clone(gone), func(other *build.Target) bool { return !isOfSeries(t, other) })
	}
	if len(candidates) == 0 {
		return nil
	}
	return slices.MaxFunc(candidates, func(a, b *build.Target) int { return a.Version.Compare(b.Version) })
}

// mostAlike returns the job of the new target that has the folder's name, or else most of
// the files of one that is gone. Unchanged files count twice.
func mostAlike(gone *build.Target, jobs []*build.Job) (best *build.Job) {
	// All targets of one tool share the name of the file that marks them, so that one does not count.
	bestScore := len(gone.Inputs)/2 + 1
	for _, job := range jobs {
		if job.Old != nil {
			continue
		}
		score := 0
		// `diff` of an archive and a chart's folder has one on each side.
		isNamedPair := isNamedPackage(gone) && job.New.Root == "." || isNamedPackage(job.New) && gone.Root == "."
		if isNamedPair || path.Base(job.New.Root) == path.Base(gone.Root) {
			score = len(gone.Inputs) + 1
		}
		for name, old := range gone.Inputs {
			if f := job.New.Inputs[name]; f != nil && old != nil && name != "" {
				score++
				if f.Hash() == old.Hash() {
					score++
				}
			}
		}
		if score > bestScore {
			best, bestScore = job, score
		}
	}
	return best
}

func isOfSeries(a, b *build.Target) bool {
	return a.Version != nil && b.Version != nil && a.Series == b.Series
}

func isNamedPackage(t *build.Target) bool {
	return t.IsPackage && t.Side.File(t.Root).Named
}

// isTouched reports whether the change can alter what a job builds.
func isTouched(job *build.Job) bool {
	return job.Old == nil || job.New == nil || job.Old.Root != job.New.Root || !maps.EqualFunc(job.Old.Inputs, job.New.Inputs, source.IsSame)
}
