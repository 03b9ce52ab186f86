package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// files maps paths to content. Content that starts with linkTo is a symlink's target.
type files map[string]string

const (
	linkTo    = "-> "
	submodule = "a submodule"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, tree files) {
	t.Helper()
	for name, content := range tree {
		location := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(location), 0o750))
		if target, ok := strings.CutPrefix(content, linkTo); ok {
			must(t, os.Symlink(target, location))
		} else {
			must(t, os.WriteFile(location, []byte(content), 0o600))
		}
	}
}

// expectTree checks all that a tree lists and reads.
func expectTree(t *testing.T, tree Tree, want files) {
	t.Helper()
	snapshot, err := Open(t.Context(), tree, "the tree", nil)
	must(t, err)
	got, listed := files{}, snapshot.Below(".")
	must(t, snapshot.Prefetch(t.Context(), listed))
	for i, f := range listed {
		if f.Kind == Submodule {
			got[f.Path] = submodule
			continue
		}
		content, err := f.Read(t.Context())
		must(t, err)
		if f.Hash() != BlobHash(content) || f.Size() != int64(len(content)) || i > 0 && listed[i-1].Path >= f.Path {
			t.Errorf("%+v is out of order or does not describe %q", f.Entry, content)
		}
		if got[f.Path] = string(content); f.Kind == Symlink {
			got[f.Path] = linkTo + string(content)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

// clone is a git repository that a test works in.
type clone struct {
	t   *testing.T
	dir string
}

// newClone returns a repository whose branch main has the files.
func newClone(t *testing.T, tree files) clone {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "test")
		t.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	c := clone{t, t.TempDir()}
	c.git("init", "--initial-branch=main")
	c.commit(tree)
	return c
}

func (c clone) git(args ...string) string {
	c.t.Helper()
	output, err := git(c.t.Context(), c.dir, "", args...)
	must(c.t, err)
	return strings.TrimSpace(output)
}

func (c clone) commit(tree files) (hash string) {
	c.t.Helper()
	write(c.t, c.dir, tree)
	c.git("add", "--all")
	c.git("commit", "--message=change")
	return c.git("rev-parse", "HEAD")
}

func (c clone) cloned(options ...string) clone {
	c.t.Helper()
	other := clone{c.t, c.t.TempDir()}
	other.git(append([]string{"clone", "file://" + filepath.ToSlash(c.dir), "."}, options...)...)
	return other
}

func (c clone) open(subfolder string) *Repository {
	c.t.Helper()
	repository, err := OpenRepository(c.t.Context(), filepath.Join(c.dir, subfolder))
	must(c.t, err)
	c.t.Cleanup(func() { must(c.t, repository.Close()) })
	return repository
}
