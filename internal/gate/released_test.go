package gate

import (
	"strings"
	"testing"
)

func TestReleased(t *testing.T) {
	removal := func(released files, severity string) scenario {
		return scenario{
			old: files{"a.yaml": wide}, new: files{"a.yaml": widget}, released: released,
			crds: 1, want: []string{severity + " field-removed a.yaml"},
		}
	}
	deletion := func(released files, severity string) scenario {
		return scenario{old: files{"a.yaml": widget}, released: released, crds: 1, want: []string{severity + " crd-deleted a.yaml"}}
	}
	runScenarios(t, map[string]scenario{
		"the field shipped":                 removal(files{"a.yaml": wide}, "error"),
		"the field shipped in another file": removal(files{"b.yaml": bundle(gadget, wide)}, "error"),
		"the field never shipped":           removal(files{"a.yaml": widget}, "notice"),
		"it shipped in another channel":     removal(files{"a.yaml": widget, "experimental/a.yaml": wide}, "notice"),
		"it shipped in test data":           removal(files{"testdata/a.yaml": wide}, "notice"),
		"the CRD never shipped":             removal(files{"g.yaml": gadget}, "notice"),
		"the release cannot be read":        removal(files{"a.yaml": broken}, "error"),
		"the release has a template there":  removal(files{"a.yaml": widget + "          {{- include \"more\" . | nindent 10 }}\n"}, "error"),
		"a CRD that shipped is deleted":     deletion(files{"a.yaml": narrow}, "error"),
		"an unreleased CRD is deleted":      deletion(files{}, "notice"),
		"one of two fields shipped": {
			old: files{"a.yaml": wide}, new: files{"a.yaml": narrow}, released: files{"a.yaml": widget},
			crds: 1, want: []string{"error field-removed a.yaml", "notice field-removed a.yaml"},
		},
		"only breaks are softened": {
			old: files{"a.yaml": wide}, new: files{"a.yaml": dumped}, released: files{},
			crds: 1, want: []string{"error server-field-harmful a.yaml", "notice field-removed a.yaml"},
		},
	})
}

func TestWithoutAReleaseTheReportSaysSo(t *testing.T) {
	result := scenario{old: files{"a.yaml": widget}, config: "released: v*"}.run(t)
	expectFindings(t, result, "error crd-deleted a.yaml")
	if len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "No release tag") {
		t.Errorf("got the notes %q", result.Notes)
	}
}

func TestDroppingWhatTheReleaseStoresIsNoted(t *testing.T) {
	stored := edit(secondVersion, "storage: false", "storage: true")
	moved := edit(widget, "storage: true", "storage: false\n    deprecated: true") + stored
	for released, notes := range map[string]int{widget: 1, moved: 0} {
		result := scenario{old: files{"a.yaml": moved}, new: files{"a.yaml": upTo("  - name") + stored}, released: files{"a.yaml": released}}.run(t)
		expectFindings(t, result, "warning deprecated-version-removed a.yaml")
		if len(result.Notes) != notes || notes > 0 && !strings.Contains(result.Notes[0], "v1.0.0 stores widgets.example.com as v1") {
			t.Errorf("got the notes %q", result.Notes)
		}
	}
}
