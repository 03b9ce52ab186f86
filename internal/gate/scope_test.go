package gate

import (
	"strings"
	"testing"
)

func TestWhatIsNoCRD(t *testing.T) {
	partial := upTo("  group:") + scopeLine
	runScenarios(t, map[string]scenario{
		"a patch is not paired with its CRD": {
			old: files{"a.yaml": widget}, new: files{"a.yaml": widget, "p.yaml": patch},
			skipped: []string{"p.yaml: a patch"},
		},
		"a patch is deleted":    {old: files{"p.yaml": edit(patch, "Webhook", "None")}},
		"a patch next to a CRD": {new: files{"a.yaml": bundle(widget, patch)}, crds: 1, skipped: []string{"a.yaml: line 28 only: a patch"}},
		"a mention":             {new: files{"k.yaml": "target:\n  kind: CustomResourceDefinition\n"}, skipped: []string{"k.yaml: mentions the kind"}},
		"other files":           {new: files{"a.yaml": "kind: [", "README.md": widget}},
		"a CRD becomes partial": {
			old: files{"a.yaml": widget, "b.yaml": widget}, new: files{"a.yaml": partial, "b.yaml": widget},
			crds: 1, want: []string{"error crd-made-partial a.yaml"},
		},
		"a CRD becomes partial and nameless": {
			old: files{"a.yaml": widget, "b.yaml": widget}, new: files{"a.yaml": edit(partial, nameLine, ""), "b.yaml": widget},
			crds: 1, want: []string{"error crd-made-partial a.yaml"},
		},
		"a CRD moves and leaves a patch": {
			old: files{"a.yaml": widget}, new: files{"a.yaml": patch, "b.yaml": widget},
			crds: 1, skipped: []string{"a.yaml: a patch"},
		},
	})
}

func TestScope(t *testing.T) {
	tree := files{"crds/a.yaml": dumped, "crds-2/a.yaml": dumped, "pkg/testdata/a.yaml": dumped}
	found := func(names ...string) (want []string) {
		for _, name := range names {
			want = append(want, "error server-field-harmful "+name+"/a.yaml")
		}
		return want
	}
	leftOut := []string{"pkg/testdata/a.yaml: in a testdata folder"}
	runScenarios(t, map[string]scenario{
		"by default":      {new: tree, crds: 2, want: found("crds-2", "crds"), skipped: leftOut},
		"a folder":        {new: tree, paths: []string{"./crds"}, crds: 1, want: found("crds")},
		"a glob":          {new: tree, paths: []string{"*-2/*.yaml"}, crds: 1, want: found("crds-2")},
		"above test data": {new: tree, paths: []string{"pkg"}, skipped: leftOut},
		"named test data": {new: tree, paths: []string{"pkg/testdata"}, crds: 1, want: found("pkg/testdata")},
		"include":         {new: tree, config: "include: [crds]", crds: 1, want: found("crds")},
		"untouched CRDs of a bundle": {
			old: files{"a.yaml": bundle(dumped, gadget)}, new: files{"a.yaml": bundle(dumped, gadget+"          shape: {type: string}\n")}, crds: 2,
		},
	})
}

func TestSymlinks(t *testing.T) {
	const dead = "l.yaml: a symlink that leads to no manifest"
	with := func(crd string, name string, links files) files {
		tree := files{name: crd}
		for link, target := range links {
			tree[link] = linkTo + target
		}
		return tree
	}
	link, folder := files{"crds/l.yaml": "../a.yaml"}, files{"crds": "hop/crds", "hop": "vendor/x"}
	runScenarios(t, map[string]scenario{
		"the target is checked once": {
			old: with(widget, "a.yaml", link), new: with(narrow, "a.yaml", link),
			crds: 1, want: []string{"error field-removed a.yaml"},
		},
		"a link is added":       {old: files{"a.yaml": widget}, new: with(widget, "a.yaml", link)},
		"a link is removed":     {old: with(widget, "a.yaml", link), new: files{"a.yaml": widget}},
		"a file becomes a link": {old: files{"crds/l.yaml": widget}, new: with(widget, "a.yaml", link), crds: 1},
		"a link turns to another file": {
			old:  files{"a.yaml": widget, "b.yaml": narrow, "l.yaml": linkTo + "a.yaml"},
			new:  files{"a.yaml": widget, "b.yaml": narrow, "l.yaml": linkTo + "b.yaml"},
			crds: 1, want: []string{"error field-removed b.yaml"},
		},
		"only the link is asked for": {
			old: with(widget, "a.yaml", link), new: with(narrow, "a.yaml", link), paths: []string{"crds"},
			crds: 1, want: []string{"error field-removed a.yaml"},
		},
		"a linked folder in vendor": {
			old: with(widget, "vendor/x/crds/a.yaml", folder), new: with(narrow, "vendor/x/crds/a.yaml", folder),
			crds: 1, want: []string{"error field-removed vendor/x/crds/a.yaml"},
		},
		"outside":  {new: with(gadget, "a.yaml", files{"l.yaml": "../a.yaml"}), crds: 1, skipped: []string{dead}},
		"absolute": {new: with(gadget, "a.yaml", files{"l.yaml": "/a.yaml"}), crds: 1, skipped: []string{dead}},
		"loop":     {new: files{"l.yaml": linkTo + "m", "m": linkTo + "l.yaml"}, skipped: []string{dead, "m: a symlink"}},
		"a file becomes a link to the outside": {
			old: files{"l.yaml": widget}, new: files{"l.yaml": linkTo + "../l.yaml"},
			crds: 1, want: []string{"error crd-deleted l.yaml"}, skipped: []string{dead},
		},
	})
}

func TestItemsTakeTheirKindFromATypedList(t *testing.T) {
	list := func(crd string) string {
		head, body, _ := strings.Cut(crd, "\nmetadata:")
		return head + "List\nitems:\n- metadata:" + strings.ReplaceAll(body, "\n", "\n  ")
	}
	result := scenario{old: files{"a.yaml": widget}, new: files{"a.yaml": list(narrow)}}.run(t)
	expectFindings(t, result, "error field-removed a.yaml")
}

func TestAGlobThatMatchesNothingIsNoted(t *testing.T) {
	for glob, s := range map[string]scenario{
		"crd/*.yaml": {paths: []string{"crd/*.yaml", "crds/*.yaml"}},
		"chart":      {config: "include: [chart, crds]"},
	} {
		s.old, s.new = files{"crds/a.yaml": widget}, files{"crds/a.yaml": wide}
		if notes := s.run(t).Notes; len(notes) != 1 || !strings.Contains(notes[0], glob+`" matches no`) {
			t.Errorf("%s: got the notes %q", glob, notes)
		}
	}
}
