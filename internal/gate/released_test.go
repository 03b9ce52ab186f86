package gate

import (
	"context"
	"strings"
	"testing"

	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
	"github.com/crdgate/crdgate/internal/test/fixture"
)

func TestReleased(t *testing.T) {
	removal := func(released files, severity string) scenario {
		return scenario{
			old: files{"a.yaml": wide}, new: files{"a.yaml": widget}, released: released,
			crds: 1, want: []string{severity + " field-removed a.yaml"},
		}
	}
	inHelper := func(crd string) files {
		return files{
			"Chart.yaml":       "apiVersion: v2\nname: a\nversion: 1.0.0\n",
			"templates/_a.tpl": "{{ define \"a\" }}\n" + crd + "{{ end }}", "templates/a.yaml": `{{ include "a" . }}`,
		}
	}
	deletion := func(released files, severity string) scenario {
		return scenario{old: files{"a.yaml": widget}, released: released, crds: 1, want: []string{severity + " crd-deleted a.yaml"}}
	}
	runScenarios(t, map[string]scenario{
		"the field shipped":                    removal(files{"a.yaml": wide}, "error"),
		"the field shipped in another file":    removal(files{"b.yaml": bundle(gadget, wide)}, "error"),
		"the field never shipped":              removal(files{"a.yaml": widget}, "notice"),
		"it shipped in another channel":        removal(files{"a.yaml": widget, "experimental/a.yaml": wide}, "notice"),
		"it shipped in test data":              removal(files{"testdata/a.yaml": wide}, "notice"),
		"the CRD never shipped":                removal(files{"g.yaml": gadget}, "notice"),
		"the release cannot be read":           removal(files{"a.yaml": broken}, "error"),
		"it may be in an unreadable file":      removal(files{"b.yaml": broken}, "error"),
		"it may be in LFS":                     removal(files{"a.yaml": "version https://git-lfs.github.com/spec/v1\n"}, "error"),
		"it shipped in one of two other files": removal(files{"b.yaml": widget, "deploy/c.yaml": wide + "          more: {type: string}\n"}, "error"),
		"it is only in a fixture":              removal(files{"b.yaml": widget, "docs/a.yaml": wide}, "notice"),
		"it shipped as an unknown field":       removal(files{"a.yaml": widget + "        x-kubernetes-preserve-unknown-fields: true\n"}, "error"),
		"the release has a template there":     removal(files{"a.yaml": widget + "          {{- include \"more\" . | nindent 10 }}\n"}, "error"),
		"a CRD that shipped is deleted":        deletion(files{"a.yaml": narrow}, "error"),
		"an unreleased CRD is deleted":         deletion(files{}, "notice"),
		"a field that a chart's helper never shipped": {
			old: inHelper(wide), new: inHelper(widget), released: inHelper(widget), crds: 1, want: []string{"notice field-removed templates/_a.tpl"},
		},
		"one that it did": {
			old: inHelper(wide), new: inHelper(widget), released: inHelper(wide), crds: 1, want: []string{"error field-removed templates/_a.tpl"},
		},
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

// Only the places of the change's own breaks are judged against the release, and whatever bears on those must be found.
func TestABreakShippedIfTheReleaseHadTheValue(t *testing.T) {
	withSpec := func(schema string) files { return files{"a.yaml": widget + "          spec: " + schema + "\n"} }
	const (
		long     = `{type: object, properties: {name: {type: string, maxLength: 9}, other: {type: string}}}`
		short    = `{type: object, properties: {name: {type: string, maxLength: 3}, other: {type: string}}}`
		freeForm = `{type: object, x-kubernetes-preserve-unknown-fields: true}`
	)
	shortening := func(released, severity string) scenario {
		return scenario{old: withSpec(long), new: withSpec(short), released: withSpec(released), crds: 1, want: []string{severity + " bound-tightened a.yaml"}}
	}
	kept := func(schema string) files {
		return withSpec(`{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {inner: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {name: ` + schema + `}}}}`)
	}
	runScenarios(t, map[string]scenario{
		"with the same limit":            shortening(long, "error"),
		"without a limit":                shortening(edit(long, ", maxLength: 9", ""), "error"),
		"in a free-form object":          shortening(freeForm, "error"),
		"with the new limit":             shortening(short, "notice"),
		"only a break beside it shipped": shortening(edit(short, "other: {type: string}", "other: {type: integer}, gone: {type: string}"), "notice"),
		"in an object that was kept whatever it held": {
			old: kept(`{type: string}`), new: kept(`{type: string, maxLength: 3}`), released: withSpec(freeForm), crds: 1, want: []string{"error bound-tightened a.yaml"},
		},
	})
}

// releaseBranch is a base that is not the default branch, and can reach one tag.
type releaseBranch struct {
	tags
	reachable string
}

func (releaseBranch) BaseIsDefaultBranch(context.Context) bool { return false }

func (b releaseBranch) FirstReachable(context.Context, []string) (string, error) {
	return b.reachable, nil
}

func TestWhichReleasesCount(t *testing.T) {
	with, without := files{"a.yaml": wide}, files{"a.yaml": widget}
	for name, test := range map[string]struct {
		tags source.Tags
		// since is the release that the removal is no break against, if any.
		since string
	}{
		"the highest has the field":     {tags{"v1.9.0": without, "v1.10.0": with}, ""},
		"only a lower one has it":       {tags{"v1.9.0": with, "v1.10.0": without, "v1.11.0-rc.1": with}, "v1.10.0"},
		"a branch's own release has it": {releaseBranch{tags{"v1.0.0": with, "v2.0.0": without}, "v1.0.0"}, ""},
		"a later line has it":           {releaseBranch{tags{"v1.0.0": without, "v2.0.0": with}, "v1.0.0"}, ""},
		"neither line has it":           {releaseBranch{tags{"v1.0.0": without, "v2.0.0": without}, "v1.0.0"}, "v1.0.0"},
		"a branch without a release":    {releaseBranch{tags{"v2.0.0": without}, ""}, ""},
	} {
		result := mustRun(t, Options{Old: with, New: without, Policy: &policy.Policy{Released: "v*"}, Tags: test.tags})
		if len(result.Findings) != 1 || result.Findings[0].Unreleased != test.since {
			t.Errorf("%s: got %+v, want one finding that is unreleased since %q", name, result.Findings, test.since)
		}
	}
}

func TestWithoutAReleaseTheReportSaysSo(t *testing.T) {
	result := scenario{old: files{"a.yaml": widget}, config: "released: v*"}.run(t)
	expectFindings(t, result, "error crd-deleted a.yaml")
	if len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "No release tag") {
		t.Errorf("got the notes %q", result.Notes)
	}
}

func TestVersionsAreJudgedByTheLastRelease(t *testing.T) {
	var (
		stored   = edit(widget[len(upTo("  - name")):], "name: v1", "name: v2")
		served   = widget + edit(stored, "storage: true", "storage: false")
		moved    = edit(widget, "storage: true", "storage: false\n    deprecated: true") + stored
		unserved = edit(moved, "served: true", "served: false")
		cut      = edit(unserved, fixture.ColourLines, "")
		dropped  = upTo("  - name") + stored
	)
	step := func(released, before, after string, want ...string) scenario {
		for i := range want {
			want[i] += " a.yaml"
		}
		return scenario{old: files{"a.yaml": before}, new: files{"a.yaml": after}, released: files{"a.yaml": released}, crds: 1, want: want}
	}
	runScenarios(t, map[string]scenario{
		"the release stores a deprecated version that goes": step(widget, moved, dropped, "error crd-update-refused"),
		"the release has left it":                           step(moved, moved, dropped, "warning deprecated-version-removed"),
		"the release stores an unserved version that goes":  step(widget, unserved, dropped, "error crd-update-refused"),
		"the release has left that":                         step(moved, unserved, dropped, "warning unserved-version-dropped"),
		"the release stores a version that is cut":          step(widget, unserved, cut, "error storage-changes-objects"),
		"the release may have objects in it":                step(moved, unserved, cut, "warning unserved-version-cut"),
		"the release lacks the new storage version":         step(widget, served, moved, "warning rollback-refused", "notice storage-version-moved"),
		"the release serves it":                             step(served, served, moved, "notice storage-version-moved"),
		"no release has the CRD":                            step(gadget, widget, moved, "notice rollback-refused", "notice storage-version-moved"),
	})
}
