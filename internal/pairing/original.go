package pairing

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/crdgate/crdgate/internal/source"
)

// pairWithOriginals pairs each added copy with the base's copy of its CRD, if there is one.
// It returns the departures that are still to be explained.
func (m *matcher) pairWithOriginals(ctx context.Context, added, unmoved []*Copy) (pairs []Pair, unexplained []*Copy, err error) {
	if len(added) == 0 {
		return nil, unmoved, nil
	}
	found, err := m.findInBase(ctx, added)
	if err != nil {
		return nil, nil, err
	}
	inBase, hasLeft, replaced := newIndex(found), map[*Copy]bool{}, map[*Copy]bool{}
	for _, d := range m.departures {
		hasLeft[d.Copy] = !d.mayBeUnread
	}
	for _, copies := range groupByCRD(added) {
		originals := originalsOf(copies, inBase.copiesOf(copies[0]))
		for _, c := range copies {
			pair := Pair{Old: originals[c], New: c}
			switch {
			case pair.Old == nil:
			case !hasLeft[pair.Old]:
				pair.NewCopy, pair.Elsewhere = true, !inSameFolder(pair.Old, c)
			case pair.Old.isFixture || !c.isFixture:
				replaced[pair.Old] = true
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, slices.DeleteFunc(unmoved, func(c *Copy) bool { return replaced[c] }), nil
}

// findInBase returns the base's copies of the added CRDs. A repository may keep the bundle
// of every release, so the superseded ones are read only for a CRD that has no stand-in elsewhere.
func (m *matcher) findInBase(ctx context.Context, added []*Copy) ([]*Copy, error) {
	files := m.Admitted(m.Old)
	bySeries := groupBy(files, func(f *source.File) string { return seriesOf(f.Path) })
	isCurrent := map[*source.File]bool{}
	markLatest := func(series []*source.File) {
		if len(series) > 0 {
			isCurrent[slices.MaxFunc(series, func(a, b *source.File) int { return compareVersions(a.Path, b.Path) })] = true
		}
	}
	for _, series := range bySeries {
		markLatest(series)
	}
	for f, copies := range groupBy(added, func(c *Copy) *source.File { return c.File }) {
		markLatest(slices.DeleteFunc(slices.Clone(bySeries[copies[0].series]), func(other *source.File) bool { return compareVersions(other.Path, f.Path) > 0 }))
	}
	// A changed file has been read already.
	current := groupBy(files, func(f *source.File) bool { _, isRead := m.copiesByFile[f]; return isRead || isCurrent[f] })

	found, err := m.find(ctx, m.Old, current[true], added)
	if err != nil {
		return nil, err
	}
	var missing []*Copy
	inCurrent := newIndex(found)
	for _, copies := range groupByCRD(added) {
		for _, alike := range groupBy(copies, func(c *Copy) bool { return c.isFixture }) {
			if len(withoutFixtures(alike[0], inCurrent.copiesOf(alike[0]))) == 0 {
				missing = append(missing, alike[0])
			}
		}
	}
	superseded, err := m.find(ctx, m.Old, current[false], missing)
	return append(found, superseded...), err
}

// originalsOf returns for each new copy of one CRD the base's copy that it continues, if the base has any.
//
// That is the one in its own file or, in a series of versioned folders, in the release before its own. Failing
// that it is the closest in its own folder, and then anywhere. Equal content decides only within one of these
// steps, since a fixture or an earlier release would otherwise vouch for a break.
func originalsOf(copies, inBase []*Copy) map[*Copy]*Copy {
	folderOf := func(c *Copy) string { return path.Dir(c.File.Path) }
	latest := latestOfEachSeries(inBase)
	bySeries, byFolder := groupBy(inBase, func(c *Copy) string { return c.series }), groupBy(latest, folderOf)

	inFolder := map[*Copy]*Copy{}
	for folder, neighbours := range groupBy(copies, folderOf) {
		maps.Copy(inFolder, closestOfEach(neighbours, byFolder[folder]))
	}
	standIns, anywhere := closestStandIns(copies, latest), closestOfEach(copies, latest)
	originals := map[*Copy]*Copy{}
	for _, c := range copies {
		originals[c] = cmp.Or(closest(c, inPreviousRelease(c, bySeries[c.series])), inFolder[c], standIns[c], anywhere[c])
	}
	return originals
}

// inPreviousRelease returns, of the copies in c's series, those in the latest release that is not after c's.
// A backport is so compared with its own line, and a path without a version with its own file.
func inPreviousRelease(c *Copy, series []*Copy) []*Copy {
	return latestOfEachSeries(slices.DeleteFunc(slices.Clone(series), func(other *Copy) bool {
		return compareVersions(other.File.Path, c.File.Path) > 0
	}))
}

// separateNewReleases takes out of the arrivals those whose series of versioned folders goes on in the
// new tree. Such a copy follows the release before it, even if the change also deletes an earlier one.
func (m *matcher) separateNewReleases(ctx context.Context) (newReleases, others []*Copy, err error) {
	series := map[string]bool{}
	for _, c := range m.arrivals {
		if c.series != c.File.Path {
			series[c.series] = true
		}
	}
	if len(series) == 0 || len(m.departures) == 0 {
		return nil, m.arrivals, nil
	}
	staying := m.Old.Manifests(func(name string) bool {
		return m.New.Manifest(name) != nil && series[seriesOf(name)] && m.Scope.Admits(name)
	})
	found, err := m.find(ctx, m.Old, staying, m.arrivals)
	type release struct{ series, name string }
	earlier := groupBy(found, func(c *Copy) release { return release{c.series, c.Name} })
	for _, c := range m.arrivals {
		if len(inPreviousRelease(c, earlier[release{c.series, c.Name}])) > 0 {
			newReleases = append(newReleases, c)
		} else {
			others = append(others, c)
		}
	}
	return newReleases, others, err
}
