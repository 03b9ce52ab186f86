package pairing

import (
	"cmp"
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

// CopyOf returns the release's copy of a CRD, or nil if it has none. It is not known if the CRD's file cannot be read there.
// The CRD's own file comes before a copy with the same content, since each channel has its own past.
func (r Release) CopyOf(c *Copy) (released *Copy, known bool) {
	copies := r.found.CopiesOf(c)
	return cmp.Or(closest(c, inSameFile(c, copies)), closest(c, copies)), !r.found.Unreadable[c.File.Path]
}

func inSameFile(c *Copy, copies []*Copy) []*Copy {
	return slices.DeleteFunc(slices.Clone(copies), func(other *Copy) bool { return other.File.Path != c.File.Path })
}
