package pairing

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// Copies is what the other copies of the changed CRDs show.
type Copies struct {
	finding.Report
	// CaughtUp holds the pairs of lagging copies that only follow their source.
	CaughtUp map[inventory.Sides]bool
}

var retiredFolders = []string{"old", "previous", "archive", "archived", "deprecated"}

// isLive reports whether a copy is meant to be the CRD as it is now.
func isLive(e *entry) bool {
	return mayBeLive(e.File.Path) && !e.File.IsFetched && !e.Lags
}

// mayBeLive goes by a file's path. One with a number such as 1.4 is a past release's.
func mayBeLive(name string) bool {
	isOfRelease := slices.ContainsFunc(versionInPath.FindAllStringSubmatch(name, -1), func(match []string) bool { return strings.Contains(match[1], ".") })
	isRetired := slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return slices.Contains(retiredFolders, folder) })
	return !source.IsFixturePath(name) && !isOfRelease && !isRetired
}

// findLive reads no fixture and no past release, of which a repository may keep hundreds.
func findLive(ctx context.Context, side *inventory.Inventory, wanted []*entry) (inventory.Found, error) {
	where := func(name string) bool { return side.Scope.Admits(name) && mayBeLive(name) }
	return side.Find(ctx, inventory.Query{Where: where, Wanted: inventory.CopiesOf(wanted), Unpatched: true})
}

func liveCopiesOf(ctx context.Context, side *inventory.Inventory, wanted []*entry) (index, error) {
	found, err := findLive(ctx, side, wanted)
	return newIndex(slices.DeleteFunc(found.Entries, func(e *entry) bool { return !isLive(e) })), err
}

// isSameChannel is false for copies that differ on purpose.
func isSameChannel(a, b *entry) bool {
	isExperimental := func(e *entry) bool { return slices.Contains(words(e.File.Path), "experimental") }
	hasOtherChannel := a.API.Channel != "" && b.API.Channel != "" && a.API.Channel != b.API.Channel
	return !hasOtherChannel && isExperimental(a) == isExperimental(b)
}

func (p Pair) changesAPI() bool {
	return p.Old == nil || p.New == nil || p.Relation != finding.SameCRD || p.Old.API.Built != p.New.API.Built
}

// CompareCopies reports the live copies that the change leaves behind, and finds the lagging ones that catch up.
func CompareCopies(ctx context.Context, before, after *inventory.Inventory, pairs []Pair) (copies Copies, _ error) {
	var changed []Pair
	var wanted []*entry
	hasMovedOn := map[*entry]bool{}
	for _, p := range pairs {
		hasMovedOn[p.New] = hasMovedOn[p.New] || p.changesAPI() && p.Relation != finding.ClosestCopyLeft
		if p.changesAPI() && p.Relation == finding.SameCRD && p.Old != nil && (p.Old.Lags || p.New != nil && isLive(p.New)) {
			changed, wanted = append(changed, p), append(wanted, p.Latest())
		}
	}
	live, err := liveCopiesOf(ctx, after, wanted)
	if err != nil {
		return copies, err
	}
	if copies, err = catchingUp(ctx, before, changed, live); err != nil {
		return copies, err
	}
	type leftBehind struct {
		inventory.Sides
		source *entry
	}
	var stale []leftBehind
	isListed := map[[2]string]bool{}
	for _, p := range changed {
		// Where only a patch changes, the build differs from the other copies on purpose.
		if p.Old.Lags || p.Old.API.Written == p.New.API.Written || p.Old.File.Path != p.New.File.Path && after.Side.File(p.Old.File.Path) != nil {
			continue
		}
		for _, other := range live.copiesOf(p.New) {
			key := [2]string{other.File.Path, other.Name}
			wasEqual := other.API.Matches(p.Old.API) && !other.API.Matches(p.New.API)
			if wasEqual && !hasMovedOn[other] && other.File.Path != p.New.File.Path && isSameChannel(p.New, other) && !isListed[key] {
				stale, isListed[key] = append(stale, leftBehind{inventory.Sides{New: other}, p.New}), true
			}
		}
	}
	copies.Diagnostics, err = inventory.Load(ctx, stale, func(l leftBehind, documents inventory.Documents) (finding.Diagnostic, error) {
		return rules.CopyLeftBehind(documents.New, l.source.File.Name()), nil
	})
	return copies, err
}

// catchingUp finds the lagging copies that become what a live copy is, or that go after all live copies have gone.
// A live copy that the change itself adds vouches for nothing, since its past was never compared in full.
func catchingUp(ctx context.Context, before *inventory.Inventory, changed []Pair, live index) (copies Copies, _ error) {
	var lagging []*entry
	for _, p := range changed {
		if p.Old.Lags {
			lagging = append(lagging, p.Old)
		}
	}
	wasLive, err := liveCopiesOf(ctx, before, lagging)
	copies.CaughtUp = map[inventory.Sides]bool{}
	for _, p := range changed {
		isSource := func(e *entry) bool {
			return e.API.Matches(p.New.API) && (p.New.API.HasWebhook || !e.API.HasWebhook && !p.Old.API.HasWebhook)
		}
		hadSource, sources := len(wasLive.copiesOf(p.Old)) > 0, live.copiesOf(p.Old)
		switch {
		case !p.Old.Lags:
		case p.New == nil && !hadSource && len(sources) == 0, p.New != nil && hadSource && slices.ContainsFunc(sources, isSource):
			copies.CaughtUp[p.Sides] = true
			copies.Note("%s only catches up with its source, so its breaks are notices.", p.Latest().File.Name())
		}
	}
	return copies, err
}

// OtherCopies returns the paths of the copies of some pairs' CRDs that are no fixtures, by the CRD's name.
func OtherCopies(ctx context.Context, after *inventory.Inventory, pairs []Pair) (map[string][]string, error) {
	var wanted []*entry
	for _, p := range pairs {
		wanted = append(wanted, p.Latest())
	}
	found, err := after.Find(ctx, inventory.Query{Wanted: inventory.CopiesOf(wanted), Unpatched: true})
	paths := map[string][]string{}
	for _, e := range found.Entries {
		if !e.IsFixture && !e.File.IsFetched {
			paths[e.Name] = append(paths[e.Name], e.File.Path)
		}
	}
	return paths, err
}
