package pairing

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/source"
)

// Release is what a release holds of some CRDs.
type Release struct{ found *SearchResult }

// SearchRelease looks for each CRD at its own path, and through the whole release only if one is not there.
func SearchRelease(ctx context.Context, release *source.Snapshot, scope source.Scope, wanted []*Copy) (Release, error) {
	ownPaths := map[string]bool{}
	for _, c := range wanted {
		ownPaths[c.File.Path] = true
	}
	found, err := Search(ctx, release, release.Manifests(func(name string) bool { return ownPaths[name] }), Names(wanted))
	isElsewhere := func(c *Copy) bool { return len(inSameFile(c, found.CopiesOf(c))) == 0 }
	if err == nil && slices.ContainsFunc(wanted, isElsewhere) {
		found, err = Search(ctx, release, release.Manifests(func(name string) bool { return ownPaths[name] || scope.Admits(name) }), Names(wanted))
	}
	return Release{found}, err
}

// CopiesOf returns the copies that may be how a CRD was released. That is the one in its own file, since each
// channel has its own past, or else all that are no fixture. It is not known if one may be in an unreadable file.
func (r Release) CopiesOf(c *Copy) (released []*Copy, known bool) {
	copies := r.found.CopiesOf(c)
	if own := closest(c, inSameFile(c, copies)); own != nil {
		return []*Copy{own}, !r.found.Unreadable[c.File.Path]
	}
	// A release's charts are not rendered or unpacked, so it may have shipped the CRD unseen.
	if _, isRendered := c.File.Rendered(); isRendered || c.File.IsMember() {
		return nil, false
	}
	if released = withoutFixtures(c, copies); len(released) == 0 {
		released = copies
	}
	return latestOfEachSeries(released), len(r.found.Unreadable) == 0
}

func inSameFile(c *Copy, copies []*Copy) []*Copy {
	return slices.DeleteFunc(slices.Clone(copies), func(other *Copy) bool { return other.File.Path != c.File.Path })
}
