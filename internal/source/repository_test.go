package source

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestRevision(t *testing.T) {
	want := files{"a.yaml": "a", "sub/ü \"b\"\t.yml": "b\n", "README.md": "", "link": linkTo + "sub"}
	c := newClone(t, want)
	want["module.yaml"] = submodule
	c.git("update-index", "--add", "--cacheinfo", "160000,"+c.git("rev-parse", "HEAD")+",module.yaml")
	c.git("commit", "--message=submodule")
	c.commit(files{"a.yaml": "later"})
	expectTree(t, c.open("sub").Revision("HEAD~"), want)
}

func TestWorkTreeHasUncommittedChanges(t *testing.T) {
	c := newClone(t, files{
		".gitignore": "ignored.yaml", "sub/same.yaml": "same",
		"edited.yaml": "1", "staged.yaml": "1", "deleted.yaml": "1", "removed.yaml": "1", "replaced/a.yaml": "1",
	})
	outside := t.TempDir()
	write(t, outside, files{"a.yaml": "outside"})
	must(t, os.Remove(filepath.Join(c.dir, "deleted.yaml")))
	must(t, os.RemoveAll(filepath.Join(c.dir, "replaced")))
	want := files{"edited.yaml": "2", "staged.yaml": "2", "ü new.yaml": "2", "intended.yaml": "2", "replaced": linkTo + outside}
	write(t, c.dir, want)
	write(t, c.dir, files{"ignored.yaml": "2"})
	c.git("add", "staged.yaml")
	c.git("add", "--intent-to-add", "intended.yaml")
	c.git("rm", "removed.yaml")
	want["sub/same.yaml"], want[".gitignore"] = "same", "ignored.yaml"
	expectTree(t, c.open("sub").WorkTree(), want)
}

func TestWorkTreeHidesWhatACheckoutDoes(t *testing.T) {
	want := files{"a/a.yaml": "a\n", "b/b.yaml": "b\n"}
	c := newClone(t, want).cloned("--config=core.autocrlf=true", "--sparse")
	c.git("sparse-checkout", "add", "a")
	expectTree(t, c.open("").WorkTree(), want)
}

func TestWorkTreeInConflict(t *testing.T) {
	c := newClone(t, files{"a.yaml": "1\n"})
	c.git("branch", "topic")
	base := c.commit(files{"a.yaml": "2\n"})
	c.git("switch", "topic")
	c.commit(files{"a.yaml": "3\n"})
	if _, err := git(t.Context(), c.dir, "", "merge", "main"); err == nil {
		t.Fatal("the merge has no conflict")
	}
	repository := c.open("")
	expectTree(t, repository.WorkTree(), files{"a.yaml": "<<<<<<< HEAD\n3\n=======\n2\n>>>>>>> main\n"})
	expectMergeBase(t, repository, "main", base)
}

func TestLinkedWorkTree(t *testing.T) {
	c := newClone(t, files{"sub/a.yaml": "1"})
	base := c.git("rev-parse", "HEAD")
	linked := clone{t, t.TempDir()}
	c.git("worktree", "add", "-b", "topic", linked.dir)
	c.commit(files{"main.yaml": "1"})
	linked.commit(files{"sub/a.yaml": "2"})
	write(t, linked.dir, files{"b.yaml": "3"})
	repository := linked.open("sub")
	expectTree(t, repository.WorkTree(), files{"sub/a.yaml": "2", "b.yaml": "3"})
	expectMergeBase(t, repository, "main", base)
}

func TestTreePath(t *testing.T) {
	c := newClone(t, files{"sub/a.yaml": ""})
	repository := c.open("sub")
	for typed, want := range map[string]string{
		"a.yaml": "sub/a.yaml", ".": "sub", "..": ".", "../gone/": "gone", filepath.Join(c.dir, "sub"): "sub",
		"../..": "", filepath.Dir(c.dir): "",
	} {
		if got, err := repository.TreePath(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q and the error %v, want %q", typed, got, err, want)
		}
	}
}

func TestReadFile(t *testing.T) {
	repository := newClone(t, files{"sub/a.yaml": "a", "link.yaml": linkTo + "sub/a.yaml", "empty.yaml": ""}).open("sub")
	for name, want := range map[string][]byte{"sub/a.yaml": []byte("a"), "link.yaml": []byte("a"), "empty.yaml": {}, "absent.yaml": nil} {
		got, err := repository.ReadFile(t.Context(), "HEAD", name)
		if err != nil || string(got) != string(want) || (got == nil) != (want == nil) {
			t.Errorf("%s: got %#v and the error %v", name, got, err)
		}
	}
}

func TestTags(t *testing.T) {
	c := newClone(t, files{"a.yaml": "1"})
	c.git("tag", "--message=first", "api/v1.0.0")
	c.git("branch", "release-1")
	c.commit(files{"a.yaml": "2"})
	c.git("tag", "v2.0.0")
	tags := c.open("").Tags("release-1")
	if got, err := tags.Names(t.Context()); err != nil || !slices.Equal(got, []string{"api/v1.0.0", "v2.0.0"}) {
		t.Errorf("got %q and the error %v", got, err)
	}
	if got, err := tags.FirstReachable(t.Context(), []string{"v2.0.0", "api/v1.0.0"}); err != nil || got != "api/v1.0.0" {
		t.Errorf("got %q and the error %v", got, err)
	}
	tree, err := tags.Tree(t.Context(), "api/v1.0.0")
	must(t, err)
	expectTree(t, tree, files{"a.yaml": "1"})
}
