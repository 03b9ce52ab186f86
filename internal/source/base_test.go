package source

import (
	"strings"
	"testing"
)

func expectMergeBase(t *testing.T, repository *Repository, ref, want string) {
	t.Helper()
	if got, err := repository.MergeBase(t.Context(), ref); got != want {
		t.Errorf("got the merge base %q and the error %v, want %s", got, err, want)
	}
}

func TestDefaultBase(t *testing.T) {
	origin := newClone(t, files{"a.yaml": "1"})
	expect := func(c clone, want string) {
		t.Helper()
		if got, err := c.open("").DefaultBase(t.Context()); got != want {
			t.Errorf("got %q and the error %v, want %s", got, err, want)
		}
	}
	expect(origin, "main")
	unrecorded := origin.cloned()
	unrecorded.git("remote", "set-head", "origin", "--delete")
	expect(unrecorded, "origin/main")
	origin.git("switch", "--create", "trunk")
	expect(origin.cloned("--origin=upstream"), "upstream/trunk")
}

func TestShallowCloneIsToldTheCommandThatMendsIt(t *testing.T) {
	origin := newClone(t, files{"a.yaml": "1"})
	base := origin.git("rev-parse", "HEAD")
	origin.git("switch", "--create", "topic")
	origin.commit(files{"a.yaml": "2"})
	origin.git("switch", "main")
	origin.commit(files{"b.yaml": "1"})

	for _, branches := range []string{"--single-branch", "--no-single-branch"} {
		t.Run(branches, func(t *testing.T) {
			c := clone{t, origin.dir}.cloned("--depth=1", "--branch=topic", branches)
			repository := c.open("")
			ref, err := repository.DefaultBase(t.Context())
			if err == nil {
				_, err = repository.MergeBase(t.Context(), ref)
			}
			if err == nil || !strings.Contains(err.Error(), "`git ") {
				t.Fatalf("got the error %v, want one with a command", err)
			}
			command := strings.Split(err.Error(), "`")[1]
			c.git(strings.Fields(strings.ReplaceAll(command, "'", ""))[1:]...)
			expectMergeBase(t, repository, "origin/main", base)
		})
	}
}

func TestMergeBaseErrors(t *testing.T) {
	c := newClone(t, files{"a.yaml": "1"})
	expect := func(ref, want string) {
		t.Helper()
		if _, err := c.open("").MergeBase(t.Context(), ref); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", ref, err, want)
		}
	}
	expect("mian", `"mian" is not a commit`)
	expect("--all", `"--all" is not a commit`)
	c.git("switch", "--orphan", "unrelated")
	expect("main", "no commit yet")
	c.commit(files{"b.yaml": "1"})
	expect("main", "no merge base")
}
