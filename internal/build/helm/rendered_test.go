package helm_test

import (
	"strings"
	"testing"

	"github.com/crdgate/crdgate/internal/test/fixture"
)

const (
	narrowed = "error enum-narrowed "
	include  = `{{ include "crd" . }}`
)

func helper(crd string) string {
	return "{{- define \"crd\" }}\n" + crd + "{{- end }}\n"
}

var tiers = fixture.Edit(widget, "[hot, cold]", "{{ toJson .Values.tiers }}")

func withOffSubchart(values string) files {
	parent := op("Chart.yaml", "dependencies: [{name: crds, version: 1.0.0, condition: crds.enabled}]", "values.yaml", "crds: {enabled: false}")
	return parent.with(chartAt("op/charts/crds", "templates/w.yaml", tiers, "values.yaml", values))
}

// offUnless returns a chart whose CRD is under a guard, and takes its enum from the values.
func offUnless(guard, values string) files {
	return op("templates/w.yaml", when(guard, tiers), "values.yaml", values)
}

func TestRenderedSchemas(t *testing.T) {
	withTiers := func(list string) files { return op("templates/w.yaml", tiers, "values.yaml", "tiers: "+list) }
	inHelper := func(crd string) files { return op("templates/_w.tpl", helper(crd), "templates/all.yaml", include) }
	inFile := func(name, crd string) files {
		return op(name, crd, "templates/all.yaml", `{{ .Files.Get "`+name+`" }}`)
	}
	part := func(list string) files {
		return op("templates/w.yaml", fixture.Edit(widget, "enum: [hot, cold]", `{{- include "enum" . | nindent 12 }}`), "templates/_e.tpl", `{{ define "enum" }}enum: `+list+`{{ end }}`)
	}
	channel := func(name string) files {
		return op("files/wide.yaml", widget, "files/narrow.yaml", narrow, "templates/all.yaml", `{{ .Files.Get .Values.file }}`, "values.yaml", "file: files/"+name)
	}
	size := func(maximum, isOn string) files {
		field := when(".Values.size", "          size:\n            type: integer\n            maximum: "+maximum+"\n")
		return op("templates/w.yaml", widget+field, "values.yaml", "size: "+isOn)
	}
	generic := func(kinds string) files {
		crd := strings.NewReplacer("widgets", "{{ lower $kind }}s", "Widget", "{{ $kind }}", "[hot, cold]", "{{ toJson $tiers }}").Replace(widget)
		return op("templates/all.yaml", "{{- range $kind, $tiers := .Values }}\n---\n"+crd+"{{- end }}\n", "values.yaml", kinds)
	}
	onceOnly := func(chart files) files {
		const name = "op/templates/all.yaml"
		return chart.with(files{name: when(".Release.IsInstall", annotated(chart[name], "helm.sh/resource-policy: keep"))})
	}
	head, _, _ := strings.Cut(widget, "  versions:")
	versioned := head + "  versions: {{ toJson .Values.versions }}\n"
	random := fixture.Edit(tiers, "enum:", "default: hot\n            title: {{ randAlpha 5 }}{{ now | unixEpoch }}\n            enum:")
	linked := func(crd string) files {
		return op("templates/w.yaml", "-> ../../config/w.yaml", "values.yaml", "tiers: [hot]").with(files{"config/w.yaml": crd})
	}

	runScenarios(t, map[string]scenario{
		"values narrow an enum":   {old: withTiers("[hot, cold]"), new: withTiers("[hot]"), want: want(narrowed + "op/templates/w.yaml:22")},
		"values widen it":         {old: withTiers("[hot]"), new: withTiers("[hot, cold]")},
		"an enum becomes a value": {old: managed, new: withTiers("[hot, cold]")},
		"and a narrower one":      {old: managed, new: withTiers("[hot]"), want: want(narrowed + "op/templates/w.yaml:22")},
		"a value becomes an enum": {old: withTiers("[hot, cold]"), new: managed},
		"values make it invalid":  {old: withTiers("[hot]"), new: withTiers("hot"), want: want("error crd-invalid op/templates/w.yaml:22")},
		"a values file narrows it": {
			old: withTiers("[a]").with(files{"ci.yaml": "tiers: [hot, cold]"}), new: withTiers("[a]").with(files{"ci.yaml": "tiers: [hot]"}),
			config: "charts: {path: op, values-files: ci.yaml}", want: want(narrowed + "op/templates/w.yaml:22"),
		},
		"a plain break beside a value is one finding": {
			old: withTiers("[hot]"), new: withTiers("[hot]").with(files{"op/templates/w.yaml": tiers + "            maxLength: 1\n"}),
			want: want("error bound-tightened op/templates/w.yaml:23"),
		},
		"a plain break in a template is one finding": {old: managed, new: op("templates/w.yaml", when("true", narrow)), want: want(narrowed + "op/templates/w.yaml:23")},
		"a helper's part narrows":                    {old: part("[hot, cold]"), new: part("[hot]"), want: want(narrowed + "op/templates/w.yaml:19")},
		"a CRD in a helper narrows":                  {old: inHelper(widget), new: inHelper(narrow), want: want(narrowed + "op/templates/_w.tpl:23")},
		"it narrows on its way there":                {old: managed, new: inHelper(narrow), want: want(narrowed + "op/templates/_w.tpl:23")},
		"it is deleted from there":                   {old: inHelper(widget), new: op(), want: want("error crd-deleted op/templates/_w.tpl:5")},
		"a CRD in a plain file narrows":              {old: inFile("w.yaml", widget), new: inFile("w.yaml", narrow), want: want(narrowed + "op/w.yaml:22")},
		"one in a text file narrows":                 {old: inFile("w.txt", widget), new: inFile("w.txt", narrow), want: want(narrowed + "op/w.txt:22")},
		"a template edits the file": {
			old: inFile("w.yaml", widget), new: op("w.yaml", widget, "templates/all.yaml", `{{ .Files.Get "w.yaml" | replace ", cold" "" }}`), want: want(narrowed + "op/w.yaml:22"),
		},
		"the values pick a narrower file": {old: channel("wide.yaml"), new: channel("narrow.yaml"), want: want(narrowed + "op/files/narrow.yaml:22")},
		"the values pick a wider file":    {old: channel("narrow.yaml"), new: channel("wide.yaml")},
		"a field is switched off":         {old: size("9", "true"), new: size("9", "false"), want: want("error field-removed op/templates/w.yaml:16")},
		"a field is switched on":          {old: size("9", "false"), new: size("9", "true")},
		"a field that is off narrows":     {old: size("9", "false"), new: size("5", "false"), want: want("error bound-tightened op/templates/w.yaml:26")},
		"a field that is on narrows":      {old: size("9", "true"), new: size("5", "true"), want: want("error bound-tightened op/templates/w.yaml:26")},
		"a CRD that is off narrows": {
			old: op("templates/w.yaml", when(".Values.crds", widget)), new: op("templates/w.yaml", when(".Values.crds", narrow)), want: want(narrowed + "op/templates/w.yaml:23"),
		},
		"values narrow a CRD that is off": {
			old: offUnless(".Values.crds.enabled", "crds: {enabled: false}\ntiers: [a, b]"), new: offUnless(".Values.crds.enabled", "crds: {enabled: false}\ntiers: [a]"),
			want: want(narrowed + "op/templates/w.yaml:23"),
		},
		"values widen that CRD": {old: offUnless(".Values.crds", "tiers: [a]"), new: offUnless(".Values.crds", "tiers: [a, b]")},
		"its guard has a not": {
			old: offUnless("and .Values.on (not .Values.skip)", "skip: true\ntiers: [a, b]"), new: offUnless("and .Values.on (not .Values.skip)", "skip: true\ntiers: [a]"),
			want: want(narrowed + "op/templates/w.yaml:23"),
		},
		"it is in a subchart": {
			old:  op().with(chartAt("op/charts/crds", "templates/w.yaml", when(".Values.crds", tiers), "values.yaml", "tiers: [a, b]")),
			new:  op().with(chartAt("op/charts/crds", "templates/w.yaml", when(".Values.crds", tiers), "values.yaml", "tiers: [a]")),
			want: want(narrowed + "op/charts/crds/templates/w.yaml:23"),
		},
		"a helper writes it": {
			old:  op("templates/_w.tpl", `{{ define "w" }}`+"\n"+tiers+"{{ end }}", "templates/w.yaml", when(".Values.crds", `{{ include "w" . }}`+"\n"), "values.yaml", "tiers: [a, b]"),
			new:  op("templates/_w.tpl", `{{ define "w" }}`+"\n"+tiers+"{{ end }}", "templates/w.yaml", when(".Values.crds", `{{ include "w" . }}`+"\n"), "values.yaml", "tiers: [a]"),
			want: want(narrowed + "op/templates/_w.tpl:23"),
		},
		"its guard is no plain switch": {
			old: offUnless(`eq (index .Values "mode" | toString) "all"`, "tiers: [a, b]"), new: offUnless(`eq (index .Values "mode" | toString) "all"`, "tiers: [a]"),
			want: want(narrowed + "op/templates/w.yaml:23"),
		},
		"it stands in an else": {
			old: offUnless("true }}{{ else", "tiers: [a, b]"), new: offUnless("true }}{{ else", "tiers: [a]"), want: want(narrowed + "op/templates/w.yaml:23"),
		},
		"the change switches it on and narrows it": {
			old: offUnless(".Values.crds", "tiers: [a, b]"), new: offUnless(".Values.crds", "crds: true\ntiers: [a]"), want: want(narrowed + "op/templates/w.yaml:23"),
		},
		"the change only switches it on": {old: offUnless(".Values.crds", "tiers: [a]"), new: offUnless(".Values.crds", "crds: true\ntiers: [a]")},
		"its file has another that is on": {
			old: op("templates/w.yaml", when(".Values.crds", tiers)+"\n---\n"+gadget, "values.yaml", "tiers: [a, b]"),
			new: op("templates/w.yaml", when(".Values.crds", tiers)+"\n---\n"+gadget, "values.yaml", "tiers: [a]"), want: want(narrowed + "op/templates/w.yaml:23"),
		},
		"its subchart is off": {
			old: withOffSubchart("tiers: [a, b]"), new: withOffSubchart("tiers: [a]"), want: want(narrowed + "op/charts/crds/templates/w.yaml:22"),
		},
		"it fails when it is on": {
			old: op("templates/w.yaml", when(".Values.crds", widget)), new: op("templates/w.yaml", when(".Values.crds", fixture.Edit(tiers, ".tiers", ".crds.tiers"))),
			want: want("warning schema-templated op/templates/w.yaml:23"), skipped: "could not be switched on",
		},
		"one of a range narrows": {old: generic("{Widget: [a, b], Gadget: [a]}"), new: generic("{Widget: [a], Gadget: [a]}"), want: want(narrowed + "op/templates/all.yaml:24")},
		"a range gains one":      {old: generic("{Widget: [a]}"), new: generic("{Widget: [a], Gadget: [a]}")},
		"a range loses one":      {old: generic("{Widget: [a], Gadget: [a]}"), new: generic("{Widget: [a]}"), want: want("error crd-deleted op/templates/all.yaml:6")},
		"one of a range that only an installation renders narrows": {
			old: onceOnly(generic("{Widget: [a, b]}")), new: onceOnly(generic("{Widget: [a]}")), want: want(narrowed + "op/templates/all.yaml:27"),
		},
		"values narrow an XRD": {
			old: op("templates/x.yaml", fixture.Edit(xrd, "[hot, cold]", "{{ toJson .Values.tiers }}"), "values.yaml", "tiers: [a, b]"),
			new: op("templates/x.yaml", fixture.Edit(xrd, "[hot, cold]", "{{ toJson .Values.tiers }}"), "values.yaml", "tiers: [a]"), want: want(narrowed + "op/templates/x.yaml:24"),
		},
		"values take the versions away": {
			old: op("templates/w.yaml", versioned, "values.yaml", "versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]"),
			new: op("templates/w.yaml", versioned), want: want("error crd-made-partial op/templates/w.yaml:4"),
		},
		"random text": {
			old: op("templates/w.yaml", random, "values.yaml", "tiers: [hot]"), new: op("templates/w.yaml", random, "values.yaml", "tiers: [hot, cold]"),
		},
		"a renamed folder":       {old: withTiers("[hot]"), new: chartAt("deploy/op", "templates/w.yaml", tiers, "values.yaml", "tiers: [hot]")},
		"a symlinked file":       {old: linked(widget), new: linked(tiers), want: want(narrowed + "config/w.yaml:22")},
		"saved on Windows":       {old: managed, new: op("templates/w.yaml", "\uFEFF"+strings.ReplaceAll(tiers, "\n", "\r\n"), "values.yaml", "\uFEFFtiers: [hot]\r\n"), want: want(narrowed + "op/templates/w.yaml:22")},
		"an unchanged old fault": {old: op("templates/w.yaml", fixture.Edit(tiers, "string", "text")), new: op("templates/w.yaml", fixture.Edit(tiers, "string", "text")).with(bump)},
		"a library's CRD narrows": {
			old: op("Chart.yaml", "type: library", "templates/_w.tpl", helper(widget)), new: op("Chart.yaml", "type: library", "templates/_w.tpl", helper(narrow)),
			want: want(narrowed + "op/templates/_w.tpl:23"),
		},
	})
}

func TestArchives(t *testing.T) {
	wide, slim := unrendered.packed(), op("crds/w.yaml", narrow).packed()
	vendored := func(name, archive string) files { return op("Chart.yaml", remote, "charts/"+name, archive) }
	db := func(crd string) string { return chartAt("db", "crds/w.yaml", crd).packed() }
	runScenarios(t, map[string]scenario{
		"a bump narrows":   {old: files{"op-1.0.0.tgz": wide}, new: files{"op-2.0.0.tgz": slim}, want: want(narrowed + "op-2.0.0.tgz/crds/w.yaml:22")},
		"a bump widens":    {old: files{"op-1.0.0.tgz": slim}, new: files{"op-2.0.0.tgz": wide}},
		"changed in place": {old: files{"op.tgz": wide}, new: files{"op.tgz": slim}, want: want(narrowed + "op.tgz/crds/w.yaml:22")},
		"added beside the last version": {
			old: files{"op-1.9.0.tgz": slim, "op-1.10.0.tgz": wide}, new: files{"op-1.9.0.tgz": slim, "op-1.10.0.tgz": wide, "op-2.0.0.tgz": slim},
			want: want(narrowed + "op-2.0.0.tgz/crds/w.yaml:22"),
		},
		"a backport has its own past": {
			old: files{"op-1.0.0.tgz": slim, "op-2.0.0.tgz": wide}, new: files{"op-1.0.0.tgz": slim, "op-1.0.1.tgz": slim, "op-2.0.0.tgz": wide},
		},
		"the package of a chart beside it": {
			old: op("crds/w.yaml", narrow).with(files{"docs/op-1.0.0.tgz": wide}), new: op("crds/w.yaml", narrow).with(files{"docs/op-1.0.0.tgz": wide, "docs/op-2.0.0.tgz": slim}),
		},
		"a package that differs from it": {
			old: unrendered.with(files{"docs/op-1.0.0.tgz": wide}), new: unrendered.with(files{"docs/op-1.0.0.tgz": wide, "docs/op-2.0.0.tgz": slim}),
			want: want(narrowed + "docs/op-2.0.0.tgz/crds/w.yaml:22"),
		},
		"an old version is cleared out": {old: files{"op-1.0.0.tgz": wide, "op-2.0.0.tgz": slim}, new: files{"op-2.0.0.tgz": slim}},
		"moved to another folder":       {old: files{"a/op-1.0.0.tgz": wide}, new: files{"b/op-1.0.0.tgz": wide}},
		"the last one is deleted":       {old: files{"op-1.0.0.tgz": wide}, new: files{}, want: want("error crd-deleted op-1.0.0.tgz/crds/w.yaml:4")},
		"a bump loses a CRD to crds/":   {old: files{"op-1.0.0.tgz": managed.packed()}, new: files{"op-2.0.0.tgz": wide}, want: want(left + "op-2.0.0.tgz/crds/w.yaml:4")},
		"a bump narrows by its values": {
			old:  files{"op-1.0.0.tgz": op("templates/w.yaml", tiers, "values.yaml", "tiers: [a, b]").packed()},
			new:  files{"op-2.0.0.tgz": op("templates/w.yaml", tiers, "values.yaml", "tiers: [a]").packed()},
			want: want(narrowed + "op-2.0.0.tgz/templates/w.yaml:22"),
		},
		"one that does not render is read": {
			old: files{"op-1.0.0.tgz": unrendered.with(required).packed()}, new: files{"op-2.0.0.tgz": op("crds/w.yaml", narrow).with(required).packed()},
			want: want(narrowed + "op-2.0.0.tgz/crds/w.yaml:22"), skipped: "set a key",
		},
		"a dependency's bump narrows": {
			old: vendored("db-1.0.0.tgz", db(widget)), new: vendored("db-1.1.0.tgz", db(narrow)), want: want(narrowed + "op/charts/db-1.1.0.tgz/crds/w.yaml:22"),
		},
		"a dependency is no longer committed": {old: vendored("db-1.0.0.tgz", db(widget)), new: op("Chart.yaml", remote), skipped: "not committed: db"},
		"a dependency is dropped":             {old: vendored("db-1.0.0.tgz", db(widget)), new: op(), want: want("error crd-deleted op/charts/db-1.0.0.tgz/crds/w.yaml:4")},
		"an archive of something else":        {old: files{}, new: files{"data-1.0.0.tgz": files{"data/w.yaml": widget}.packed()}},
		"a damaged archive":                   {old: files{}, new: files{"op-1.0.0.tgz": wide[:40]}, skipped: "is no chart archive"},
		"versioned folders": {
			old: chartAt("op/1.0.0", "templates/w.yaml", widget), new: chartAt("op/1.0.0", "templates/w.yaml", widget).with(chartAt("op/1.1.0", "crds/w.yaml", widget)),
			want: want(left + "op/1.1.0/crds/w.yaml:4"),
		},
	})
}

func TestChartWithTheSameCRDsIsNoted(t *testing.T) {
	labelled := fixture.Edit(tiers, "spec:\n", "  labels:\n    version: {{ .Values.version }}\nspec:\n")
	withValues := func(values string) files {
		return op("templates/w.yaml", labelled, "crds/g.yaml", gadget, "values.yaml", values)
	}
	old := withValues("{version: a, tiers: [hot]}")
	for name, test := range map[string]struct {
		new     files
		isNoted bool
	}{
		"a label changes":     {withValues("{version: b, tiers: [hot]}"), true},
		"another file does":   {old.with(bump), true},
		"a value widens":      {withValues("{version: b, tiers: [hot, cold]}"), false},
		"crds/ changes":       {old.with(files{"op/crds/g.yaml": fixture.AsGadget(narrow)}), false},
		"crds/ goes":          {old.with(files{"op/crds/g.yaml": ""}), false},
		"it renders no more":  {old.with(files{"op/templates/x.yaml": `{{ fail "no" }}`}), false},
		"it is left as it is": {old.with(files{"README.md": ""}), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			notes := strings.Join(scenario{old: old, new: test.new}.run(t).Notes, "\n")
			if strings.Contains(notes, "op/Chart.yaml: the chart was rendered, and its CRDs are the same") != test.isNoted {
				t.Errorf("got the notes %q", notes)
			}
		})
	}
}

func TestUntouchedChartsAreBuiltWhenTheyMatter(t *testing.T) {
	deleting := func(left files, findings ...string) scenario {
		return scenario{old: left.with(files{"crds/w.yaml": widget}), new: left, want: findings}
	}
	withTiers := func(list string) files { return op("templates/w.yaml", tiers, "values.yaml", "tiers: "+list) }
	runScenarios(t, map[string]scenario{
		"a copy is left in a helper":  deleting(op("templates/_w.tpl", helper(widget), "templates/all.yaml", include)),
		"its values make it the same": deleting(withTiers("[hot, cold]")),
		"its values narrow it":        deleting(withTiers("[hot]"), narrowed+"op/templates/w.yaml:22"),
		"it renders in part":          deleting(withTiers("[hot]").with(required), narrowed+"op/templates/w.yaml:22"),
		"a package is no copy":        deleting(files{"op-1.0.0.tgz": unrendered.packed()}, "error crd-deleted crds/w.yaml:4"),
		"a helper has the name": {
			old:  op("templates/_w.tpl", helper(widget), "templates/all.yaml", include),
			new:  op("templates/_w.tpl", helper(widget), "templates/all.yaml", include).with(files{"g.yaml": fixture.Edit(gadget, "kind: Gadget", "kind: Widget")}),
			want: want("error name-conflict g.yaml:9"),
		},
	})
}

func TestFoldersAndArchivesArePairedAlike(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 1\n"
	both, first := op("templates/w.yaml", widget, "templates/g.yaml", gadget), chartAt("op/1.0.0", "templates/w.yaml", widget)
	released := both.with(files{"op-1.0.0.tgz": both.packed()})
	nextLine := fixture.Edit(widget, "kind: Custom", "kind:\n  Custom")
	runScenarios(t, map[string]scenario{
		"a version's folder narrows": {old: first, new: first.with(chartAt("op/2.0.0", "templates/w.yaml", narrow)), want: want(narrowed + "op/2.0.0/templates/w.yaml:22")},
		"it stays the same":          {old: first, new: first.with(chartAt("op/2.0.0", "templates/w.yaml", widget))},
		"a package lacks a CRD of the folder": {
			old: released, new: released.with(files{"op-2.0.0.tgz": managed.packed()}), want: want(left + "op-1.0.0.tgz/templates/g.yaml:4"),
		},
		"it has them all": {old: released, new: released.with(files{"op-2.0.0.tgz": both.packed()})},
		"named .tar.gz": {
			old: files{"op-1.0.0.tar.gz": unrendered.packed()}, new: files{"op-2.0.0.tar.gz": op("crds/w.yaml", narrow).packed()},
			want: want(narrowed + "op-2.0.0.tar.gz/crds/w.yaml:22"),
		},
		"a pointer beside the last version": {
			old: files{"op-1.0.0.tgz": managed.packed()}, new: files{"op-1.0.0.tgz": managed.packed(), "op-2.0.0.tgz": pointer}, skipped: "is no chart archive",
		},
		"a pointer in its place": {
			old: files{"op-1.0.0.tgz": managed.packed()}, new: files{"op-2.0.0.tgz": pointer}, want: want("error chart-unchecked op-2.0.0.tgz:1"),
		},
		"the kind is on the next line": {old: op("templates/w.yaml", nextLine), new: op("crds/w.yaml", nextLine), want: want(left + "op/crds/w.yaml:5")},
	})
}
