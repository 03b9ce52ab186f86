package chart

import (
	"path"
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"
)

// pairCharts says which chart each is an upgrade of: the one at its path, the
// version before it in the same folder, or one that is gone and had its files.
func pairCharts(before, after []*chart) (upgrades []*upgrade) {
	byRoot := func(charts []*chart) map[string]*chart {
		roots := map[string]*chart{}
		for _, c := range charts {
			roots[c.root] = c
		}
		return roots
	}
	oldRoots, newRoots := byRoot(before), byRoot(after)
	gone := slices.DeleteFunc(slices.Clone(before), func(c *chart) bool { return newRoots[c.root] != nil })
	for _, c := range after {
		u := &upgrade{old: oldRoots[c.root], new: c}
		if u.old == nil {
			u.old = predecessor(c, before, gone)
			u.oldStays = u.old != nil && newRoots[u.old.root] != nil
		}
		upgrades = append(upgrades, u)
	}
	gone = slices.DeleteFunc(gone, func(c *chart) bool {
		return slices.ContainsFunc(upgrades, func(u *upgrade) bool { return u.old == c })
	})
	for _, c := range gone {
		// Clearing out one version of a chart, while others stay, changes no release.
		if slices.ContainsFunc(after, c.isOfSeries) {
			continue
		}
		if renamed := mostAlike(c, upgrades); renamed != nil {
			renamed.old = c
		} else {
			upgrades = append(upgrades, &upgrade{old: c})
		}
	}
	return upgrades
}

// versionedName matches the names of packaged charts and of versioned folders: op-1.2.0.tgz, op-1.2.0 and 1.2.0.
var versionedName = regexp.MustCompile(`^(|.*?-)(v?\d+\.\d+\.\d+.*?)(\.tgz)?$`)

// series splits a path into what all versions of the chart share, and the version. That is nil if the path has none.
func series(root string) (string, *semver.Version) {
	match := versionedName.FindStringSubmatch(path.Base(root))
	if match == nil {
		return root, nil
	}
	version, _ := semver.NewVersion(match[2])
	return path.Dir(root) + "/" + match[1], version
}

func (c *chart) isOfSeries(other *chart) bool {
	return c.version != nil && other.version != nil && c.series == other.series
}

// predecessor returns the highest version below the chart's own, or else a higher one that it replaces.
func predecessor(c *chart, before, gone []*chart) *chart {
	candidates := slices.DeleteFunc(slices.Clone(before), func(other *chart) bool {
		return !c.isOfSeries(other) || other.version.GreaterThan(c.version)
	})
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(slices.Clone(gone), func(other *chart) bool { return !c.isOfSeries(other) })
	}
	if len(candidates) == 0 {
		return nil
	}
	return slices.MaxFunc(candidates, func(a, b *chart) int { return a.version.Compare(b.version) })
}

// mostAlike returns the new chart that has the folder's name, or else most of
// the files of one that is gone. Unchanged files count twice.
func mostAlike(gone *chart, upgrades []*upgrade) (best *upgrade) {
	bestScore := len(gone.listing) / 2
	for _, u := range upgrades {
		if u.old != nil {
			continue
		}
		score := 0
		// `diff` of an archive and a chart's folder has one on each side.
		isNamedPair := gone.isNamed() && u.new.root == "." || u.new.isNamed() && gone.root == "."
		if isNamedPair || path.Base(u.new.root) == path.Base(gone.root) {
			score = len(gone.listing)
		}
		for name, old := range gone.listing {
			if f := u.new.listing[name]; f != nil && old != nil && name != metadataFile && name != "" {
				if score++; f.Hash() == old.Hash() {
					score++
				}
			}
		}
		if score > bestScore {
			best, bestScore = u, score
		}
	}
	return best
}

// isOfTwoCharts reports whether the sides, once read, turn out to share only file names, as all charts from `helm create` do.
func (u *upgrade) isOfTwoCharts() bool {
	if u.old == nil || u.new == nil || u.old.root == u.new.root || u.old.metadata.Name == u.new.metadata.Name {
		return false
	}
	return !slices.ContainsFunc(u.new.members, (*member).mayHoldCRD)
}
