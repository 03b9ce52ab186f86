// Package starter reads a repository and its history, and writes the configuration to start with.
package starter

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
)

// Survey is what a repository shows of how it should be checked.
type Survey struct {
	// crds are the names of all live CRDs, and places where they are written.
	crds, places []string
	// graduated are the CRDs that serve both an alpha version and a stabler one, and onlyAlpha those that have no stabler one.
	graduated, onlyAlpha []string
	hasExperimental      bool
	copies               []copyPlace
	releases             releases
	installs             installs
	isShallow            bool
}

// Read surveys the work tree and the history of the current branch.
func Read(ctx context.Context, repo *source.Repository) (*Survey, error) {
	settings := &policy.Policy{}
	diff, err := source.OpenDiff(ctx, source.Side{}, source.Side{Tree: repo.WorkTree()}, source.Scope{Filter: settings, DefaultExcludes: true})
	if err != nil {
		return nil, err
	}
	_, today := inventory.OfChange(diff, settings, inventory.Builds{})
	found, err := today.Find(ctx, inventory.Query{Wanted: crdfile.Holds, Unpatched: true})
	if err != nil {
		return nil, err
	}
	live := slices.DeleteFunc(found.Entries, func(e *inventory.Entry) bool { return !pairing.IsLive(e) || e.HasTemplatedName() })
	s := &Survey{isShallow: repo.IsShallow(ctx)}
	for _, e := range live {
		s.crds, s.places = append(s.crds, e.Name), append(s.places, placeOf(e))
		s.hasExperimental = s.hasExperimental || source.HasSegment(e.File.Path, "experimental")
	}
	s.crds, s.places = sortedSet(s.crds), sortedSet(s.places)
	if s.graduated, s.onlyAlpha, err = alphaKinds(ctx, live); err != nil {
		return nil, err
	}
	if s.installs, err = findInstalls(ctx, diff, live); err != nil || s.installs.isAll() {
		return s, err
	}
	if s.copies, err = findCopies(ctx, repo, diff.New, live); err != nil {
		return nil, err
	}
	tags, err := repo.TagTimes(ctx)
	s.releases = findReleases(tags)
	return s, err
}

func sortedSet(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
