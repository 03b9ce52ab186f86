package gosource

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/source"
)

type groupVersionKind struct{ group, version, kind string }

var (
	// groupFile matches the files in which +groupName is written by convention.
	groupFile   = regexp.MustCompile(`(^|/)[^/]*(doc|register|group|package)[^/]*\.go$`)
	versionName = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)
)

// kindTypes returns the type of a kind, from each package that declares its group and version. Most repositories have one.
func (t *tree) kindTypes(ctx context.Context, kind groupVersionKind) (roots []*step, err error) {
	roots, known := t.kinds[kind]
	if !known {
		if roots, err = t.searchKind(ctx, kind); err == nil {
			t.kinds[kind] = roots
		}
	}
	return roots, err
}

// searchKind reads whole packages only where their doc.go or the like names the group, and failing that where it names none.
func (t *tree) searchKind(ctx context.Context, kind groupVersionKind) ([]*step, error) {
	for _, folders := range t.likelyFolders(kind) {
		groups, err := t.groupsOf(ctx, folders)
		if err != nil {
			return nil, err
		}
		var named, unnamed []string
		for _, folder := range folders {
			if groups[folder] == kind.group {
				named = append(named, folder)
			} else if groups[folder] == "" && (t.changedFolders[folder] || slices.ContainsFunc(t.folders[folder], isTypesFile)) {
				unnamed = append(unnamed, folder)
			}
		}
		for _, candidates := range [][]string{named, unnamed} {
			if roots, err := t.kindTypesIn(ctx, candidates, kind); roots != nil || err != nil {
				return roots, err
			}
		}
	}
	return nil, nil
}

func isTypesFile(file *source.File) bool {
	return strings.Contains(path.Base(file.Path), "types")
}

func (t *tree) kindTypesIn(ctx context.Context, folders []string, kind groupVersionKind) (roots []*step, _ error) {
	for _, folder := range folders {
		p, err := t.loadPackage(ctx, folder)
		if err != nil {
			return nil, err
		}
		if d := p.declarations[kind.kind]; d != nil && p.group == kind.group && p.version == kind.version {
			roots = append(roots, &step{d, &step{declaration: p.declarations[""]}})
		}
	}
	return roots, nil
}

// likelyFolders returns the folders that may hold a kind's package, in three lists of falling likelihood:
// those named after the group and the version, those named after the version, and others that hold an API or changed.
func (t *tree) likelyFolders(kind groupVersionKind) (lists [3][]string) {
	groupLabel, _, _ := strings.Cut(kind.group, ".")
	for _, folder := range slices.Sorted(maps.Keys(t.folders)) {
		names := strings.Split(folder, "/")
		switch {
		case slices.Contains(names, kind.version) && slices.Contains(names, groupLabel):
			lists[0] = append(lists[0], folder)
		case slices.Contains(names, kind.version):
			lists[1] = append(lists[1], folder)
		case versionName.MatchString(path.Base(folder)):
		case t.changedFolders[folder] || slices.Contains(names, "api") || slices.Contains(names, "apis"):
			lists[2] = append(lists[2], folder)
		}
	}
	return lists
}

// groupsOf returns the group that each folder's conventional files name.
func (t *tree) groupsOf(ctx context.Context, folders []string) (map[string]string, error) {
	var files []*source.File
	for _, folder := range folders {
		for _, file := range t.folders[folder] {
			if groupFile.MatchString(file.Path) {
				files = append(files, file)
			}
		}
	}
	parsed, err := t.parse(ctx, files)
	groups := map[string]string{}
	for i, file := range parsed {
		for _, m := range file.packageMarkers {
			if m.is("groupname") {
				groups[path.Dir(files[i].Path)] = m.text()
			}
		}
	}
	return groups, err
}

// rootPair is the type of a kind on both sides. Either is nil if that side lacks it.
type rootPair struct{ old, new *step }

// pairByFolder pairs the types of a kind that are in the same folder, and then those that may have moved.
func pairByFolder(oldRoots, newRoots []*step) (pairs []rootPair) {
	oldRoots = slices.Clone(oldRoots)
	var moved []*step
	for _, root := range newRoots {
		if i := slices.IndexFunc(oldRoots, func(old *step) bool { return old.folder == root.folder }); i >= 0 {
			pairs = append(pairs, rootPair{oldRoots[i], root})
			oldRoots = slices.Delete(oldRoots, i, i+1)
		} else {
			moved = append(moved, root)
		}
	}
	for i := range max(len(oldRoots), len(moved)) {
		var pair rootPair
		if i < len(oldRoots) {
			pair.old = oldRoots[i]
		}
		if i < len(moved) {
			pair.new = moved[i]
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
