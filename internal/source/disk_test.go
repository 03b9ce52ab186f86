package source

import (
	"errors"
	"io/fs"
	"testing"
)

func TestBlobHashIsGits(t *testing.T) {
	c := newClone(t, files{"a.yaml": "a: ü\r\n"})
	if got, want := BlobHash([]byte("a: ü\r\n")), c.git("rev-parse", "HEAD:a.yaml"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFolderListsEveryFileAndFollowsNoLink(t *testing.T) {
	t.Chdir(t.TempDir())
	want := files{"a.yaml": "a", "a/ü b.YML": "b", "c.json": "", "README.md": "", "out": linkTo + "../outside", "out.yaml": linkTo + "../outside/s.yaml"}
	write(t, "tree", want)
	write(t, ".", files{"tree/.git/x.json": "", "outside/s.yaml": "s", "chosen": linkTo + "tree"})
	expectTree(t, Folder("tree"), want)
	expectTree(t, Folder("chosen"), want)
}

func TestNamedFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".", files{"crd.txt": "named", "crds/a.yaml": "a", "crds/b.txt": "b", "link": linkTo + "crd.txt"})
	expectTree(t, Paths("./crd.txt", "crds/", "./crds/a.yaml", "link"), files{"./crd.txt": "named", "./crds/a.yaml": "a", "crds/b.txt": "b", "link": "named"})
	expectTree(t, SingleFile("crd.txt", "other.yaml"), files{"other.yaml": "named"})
}

func TestMissingPathIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, tree := range []Tree{Folder("absent"), Paths("absent"), SingleFile("absent", "a.yaml")} {
		if _, err := tree.List(t.Context()); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%T: got the error %v", tree, err)
		}
	}
}
