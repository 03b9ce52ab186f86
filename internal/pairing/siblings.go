package pairing

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// installer is one way of installing several CRDs: a build, a bundle file or an OLM bundle.
type installer struct {
	// what names it in a message.
	what   string
	copies []*entry
	// listedAt holds where each file is listed. It is nil for a bundle.
	listedAt map[string]finding.Location
}

func (i installer) copyOf(e *entry) *entry {
	return closest(e, newIndex(i.copies).copiesOf(e))
}

// NotInstalled reports the ways of installing that have all the siblings of a new CRD, and not that one.
// Its siblings are the other CRDs in its folder: those of its API group, if there are any.
func NotInstalled(ctx context.Context, after *inventory.Inventory, pairs []Pair) ([]finding.Diagnostic, error) {
	var added []*entry
	folders, isNew := map[string]bool{}, map[string]bool{}
	for _, p := range pairs {
		if p.IsNew() && isLive(p.New) {
			added, folders[path.Dir(p.New.File.Path)], isNew[p.New.Name] = append(added, p.New), true, true
		}
	}
	if len(added) == 0 {
		return nil, nil
	}
	isNear := func(name string) bool { return folders[path.Dir(name)] && after.Scope.Admits(name) }
	near, err := after.Find(ctx, inventory.Query{Where: isNear, Wanted: crdfile.Holds, Unpatched: true})
	if err != nil {
		return nil, err
	}
	found, err := findLive(ctx, after, near.Entries)
	if err != nil {
		return nil, err
	}
	type omission struct {
		inventory.Sides
		installer
		missing *entry
	}
	var omissions []omission
	installers := installersOf(after.Side, found)
	for _, e := range added {
		siblings := siblingsOf(e, slices.DeleteFunc(slices.Clone(near.Entries), func(other *entry) bool { return isNew[other.Name] }))
		for _, i := range installers {
			lacks := func(sibling *entry) bool { return i.copyOf(sibling) == nil }
			if len(siblings) == 0 || !lacks(e) || slices.ContainsFunc(siblings, lacks) {
				continue
			}
			if last := i.copyOf(siblings[len(siblings)-1]); isLive(last) && isSameChannel(e, last) {
				omissions = append(omissions, omission{inventory.Sides{New: last}, i, e})
			}
		}
	}
	return inventory.Load(ctx, omissions, func(o omission, documents inventory.Documents) (finding.Diagnostic, error) {
		return rules.CRDNotInstalled(documents.New, o.listedAt[o.New.File.Path], o.what, o.missing.Name), nil
	})
}

func siblingsOf(e *entry, near []*entry) []*entry {
	siblings := slices.DeleteFunc(near, func(other *entry) bool {
		// A bundle in the folder is another way of installing, and may have CRDs from elsewhere.
		return !inSameFolder(e, other) || other.File.Path != e.File.Path && (other.IsBundled || e.IsBundled)
	})
	if ofGroup := groupBy(siblings, (*entry).Group)[e.Group()]; len(ofGroup) > 0 {
		return ofGroup
	}
	return siblings
}

func installersOf(side *source.Snapshot, found inventory.Found) (installers []installer) {
	byPath := groupBy(found.Entries, func(e *entry) string { return e.File.Path })
	isInBuild := map[string]bool{}
	for _, target := range slices.SortedFunc(maps.Keys(found.Builds), func(a, b *build.Target) int { return strings.Compare(a.Root, b.Root) }) {
		i := installer{what: target.Builder.Noun(), listedAt: map[string]finding.Location{}}
		for _, f := range found.Builds[target].Files {
			i.copies, i.listedAt[f.Path], isInBuild[f.Path] = append(i.copies, byPath[f.Path]...), f.ListedAt, true
		}
		if !target.IsPackage && !source.IsFixturePath(target.Root+"/") {
			installers = append(installers, i)
		}
	}
	inOLMBundle := map[string][]*entry{}
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		isOfOLM := slices.ContainsFunc(side.Below(path.Dir(name)), func(f *source.File) bool {
			return path.Dir(f.Path) == path.Dir(name) && strings.Contains(f.Path, ".clusterserviceversion.")
		})
		switch copies := byPath[name]; {
		case isOfOLM:
			inOLMBundle[path.Dir(name)] = append(inOLMBundle[path.Dir(name)], copies...)
		case copies[0].IsBundled && !isInBuild[name]:
			installers = append(installers, installer{what: "bundle", copies: copies})
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(inOLMBundle)) {
		installers = append(installers, installer{what: "OLM bundle", copies: inOLMBundle[folder]})
	}
	return installers
}
