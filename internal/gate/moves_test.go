package gate

import (
	"fmt"
	"testing"

	"github.com/crdgate/crdgate/internal/source"
)

func TestMoves(t *testing.T) {
	templatedGroup := edit(narrow, "widgets.example.com", "widgets.{{ .Values.group }}", "example.com", "{{ .Values.group }}")
	runScenarios(t, map[string]scenario{
		"renamed":            {old: files{"a.yaml": widget}, new: files{"b.YML": widget}, crds: 1},
		"renamed and broken": {old: files{"a.yaml": widget}, new: files{"ü b.yaml": narrow}, crds: 1, want: []string{"error field-removed ü b.yaml"}},
		"renamed with an old fault": {
			old: files{"a.yaml": dumped}, new: files{"b.yaml": dumped},
			crds: 1, want: []string{"warning server-field-harmful b.yaml"},
		},
		"split": {
			old: files{"all.yaml": bundle(widget, gadget)}, new: files{"w.yaml": narrow, "g.yaml": gadget},
			crds: 2, want: []string{"error field-removed w.yaml"},
		},
		"merged into a file that stays": {
			old: files{"w.yaml": widget, "g.yaml": gadget}, new: files{"g.yaml": bundle(narrow, gadget)},
			crds: 2, want: []string{"error field-removed g.yaml"},
		},
		"swapped":   {old: files{"a.yaml": widget, "b.yaml": gadget}, new: files{"a.yaml": gadget, "b.yaml": widget}, crds: 2},
		"reordered": {old: files{"a.yaml": bundle(widget, gadget)}, new: files{"a.yaml": bundle(gadget, widget)}, crds: 2},
		"another CRD in its place": {
			old: files{"a.yaml": widget}, new: files{"a.yaml": gadget},
			crds: 2, want: []string{"error crd-deleted a.yaml"},
		},
		"into the paths asked for": {
			old: files{"old/a.yaml": widget}, new: files{"crds/a.yaml": narrow}, paths: []string{"crds"},
			crds: 1, want: []string{"error field-removed crds/a.yaml"},
		},
		"out of the paths asked for": {old: files{"crds/a.yaml": widget}, new: files{"new/a.yaml": widget}, paths: []string{"crds/"}, crds: 1},
		"into a template that produces the group": {
			old: files{"a.yaml": widget}, new: files{"templates/a.yaml": templatedGroup},
			crds: 1, want: []string{"warning schema-templated templates/a.yaml", "error field-removed templates/a.yaml"},
		},
	})
}

func TestCopies(t *testing.T) {
	deleted := []string{"error crd-deleted a.yaml"}
	runScenarios(t, map[string]scenario{
		"the last one goes":      {old: files{"a.yaml": widget}, crds: 1, want: deleted},
		"an unchanged one stays": {old: files{"a.yaml": widget, "b.yaml": bundle(gadget, dumped)}, new: files{"b.yaml": bundle(gadget, dumped)}, crds: 1},
		"a narrower one stays": {
			old: files{"a.yaml": widget, "b.yaml": narrow}, new: files{"b.yaml": narrow},
			crds: 1, want: []string{"error field-removed b.yaml"},
		},
		"the closest of those that stay counts": {
			old: files{"x/wide/a.yaml": wide, "y/wide/a.yaml": dumped + "          shape: {type: string}\n", "a.yaml": narrow},
			new: files{"y/wide/a.yaml": dumped + "          shape: {type: string}\n", "a.yaml": narrow}, crds: 1,
		},
		"only a patch stays":   {old: files{"a.yaml": widget, "p.yaml": patch}, new: files{"p.yaml": patch}, crds: 1, want: deleted},
		"only test data stays": {old: files{"a.yaml": widget, "testdata/a.yaml": widget}, new: files{"testdata/a.yaml": widget}, crds: 1, want: deleted},
		"only an excluded one stays": {
			old: files{"a.yaml": widget, "docs/a.yaml": widget}, new: files{"docs/a.yaml": widget}, config: "exclude: [docs]",
			crds: 1, want: deleted,
		},
		"channels have their own past": {
			old:  files{"standard/a.yaml": narrow, "experimental/a.yaml": wide},
			new:  files{"standard/a.yaml": wide, "experimental/a.yaml": narrow + "          shape: {type: string}\n"},
			crds: 2, want: []string{"error field-removed experimental/a.yaml"},
		},
		"channels move together": {
			old:  files{"crds/standard/a.yaml": narrow, "crds/experimental/a.yaml": wide},
			new:  files{"api/standard/w.yaml": narrow + "          n1: {type: string}\n", "api/experimental/w.yaml": wide + "          n1: {type: string}\n"},
			crds: 2,
		},
		"each copy has the finding": {
			old: files{"a.yaml": widget, "b.yaml": widget}, new: files{"a.yaml": narrow, "b.yaml": narrow},
			crds: 2, want: []string{"error field-removed a.yaml", "error field-removed b.yaml"},
		},
	})
}

func TestManyDeletionsFindTheirCopies(t *testing.T) {
	before, after := files{}, files{}
	for i := range 120 {
		text := edit(widget, "example.com", fmt.Sprintf("g%d.com", i), "example.com", fmt.Sprintf("g%d.com", i))
		before[fmt.Sprintf("a/%d.yaml", i)] = text
		if name := fmt.Sprintf("b/%d.yaml", i); i > 0 {
			before[name], after[name] = text, text
		}
	}
	expectFindings(t, mustRun(t, Options{Old: before, New: after}), "error crd-deleted a/0.yaml")
}

func TestNamesFollowEachSide(t *testing.T) {
	result := mustRun(t, Options{
		Old: files{"a.yaml": widget, "g.yaml": gadget}, OldNaming: source.InFolder("old"),
		New: files{"b.yaml": narrow}, NewNaming: source.InFolder("new"),
	})
	expectFindings(t, result, "error field-removed new/b.yaml", "error crd-deleted old/g.yaml")
	if len(result.Findings) > 0 && result.Findings[0].OtherFile() != "old/a.yaml" {
		t.Errorf("got the old file %q", result.Findings[0].OtherFile())
	}
}
