package source

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func folderOf(t *testing.T, tree files) Tree {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, tree)
	return Folder(dir)
}

func TestReadFileFollowsLinksWithinTheTree(t *testing.T) {
	snapshot, err := Open(t.Context(), folderOf(t, files{
		"ci/policy": "fail-on: never\n", "dir/link": linkTo + "../ci/policy", "folder": linkTo + "ci", "empty": "",
		"outside": linkTo + "../ci/policy", "absolute": linkTo + "/ci/policy", "loop": linkTo + "loop",
	}), "the tree", nil)
	must(t, err)
	policy := []byte("fail-on: never\n")
	for name, want := range map[string][]byte{
		"dir/link": policy, "folder/policy": policy, "empty": {}, "absent": nil, "ci": nil, "outside": nil, "absolute": nil,
	} {
		got, err := snapshot.ReadFile(t.Context(), name)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, content (-want +got):\n%s", name, err, diff)
		}
	}
	if _, err := snapshot.ReadFile(t.Context(), "loop"); !errors.Is(err, ErrLinkLoop) {
		t.Errorf("got the error %v", err)
	}
}

func TestBelowTakesWholeSegments(t *testing.T) {
	snapshot, err := Open(t.Context(), Memory{"a.go": "", "a/b/c.tpl": "", "a/d": "", "a0": "", "a-b/e": ""}, "the tree", InFolder("out"))
	must(t, err)
	var names []string
	for _, f := range snapshot.Below("a") {
		names = append(names, f.Name())
	}
	if want := []string{"out/a/b/c.tpl", "out/a/d"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestChangesAreOfAnyFile(t *testing.T) {
	before := Memory{"same.go": "1", "edited.go": "1", "deleted.tpl": "1", "retyped": "same.go", "unwanted": "1"}
	after := folderOf(t, files{"same.go": "1", "edited.go": "2", "added.tgz": "2", "retyped": linkTo + "same.go", "unwanted": "2"})
	diff, err := OpenDiff(t.Context(), Side{Tree: before}, Side{Tree: after}, Scope{})
	must(t, err)
	var paths []string
	for _, c := range diff.Changes(func(path string) bool { return path != "unwanted" }) {
		paths = append(paths, c.Path)
	}
	if want := []string{"added.tgz", "deleted.tpl", "edited.go", "retyped"}; !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
}
