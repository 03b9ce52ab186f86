package kustomize_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/google/go-cmp/cmp"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/kustomize"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
	"github.com/crdgate/crdgate/internal/test/fixture"
	"github.com/crdgate/crdgate/internal/test/programs"
	"github.com/crdgate/crdgate/internal/test/repotest"
)

type files = map[string]string

const (
	widget = fixture.Widget
	head   = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: widgets.example.com\n"
	hook   = head + "spec:\n  conversion:\n    strategy: Webhook\n    webhook:\n      conversionReviewVersions: [v1]\n" +
		"      clientConfig:\n        service: {namespace: system, name: hook}\n"
	service = "apiVersion: v1\nkind: Service\nmetadata: {name: hook}\nspec: {ports: [{port: 443}]}\n"
	second  = "  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {weight: {type: integer}}}}}\n"

	base       = "resources:\n- w.yaml\n"
	withHook   = base + "patches:\n- path: hook.yaml\n"
	dropColour = "patches:\n- target: {kind: CustomResourceDefinition}\n  patch: |\n" +
		"    - {op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/colour}\n"
	overlay = "resources:\n- ../base\n"
)

var (
	narrow = fixture.Edit(widget, fixture.ColourLines, "")
	gadget = fixture.AsGadget(widget)
)

// scenario is a change that lays new over old. An empty content deletes a file.
type scenario struct {
	old, new files
	config   string
	want     []string
	skipped  string
}

func (s scenario) after() files {
	after := maps.Clone(s.old)
	maps.Copy(after, s.new)
	maps.DeleteFunc(after, func(_, content string) bool { return content == "" })
	return after
}

func want(findings ...string) []string { return findings }

func baseWith(kustomization string, namesAndContents ...string) files {
	tree := files{"base/w.yaml": widget, "base/kustomization.yaml": kustomization}
	for pair := range slices.Chunk(namesAndContents, 2) {
		tree[pair[0]] = pair[1]
	}
	return tree
}

const fluxAt = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: crds}\nspec:\n  path: ./base\n"

// twoClusters has two folders that both list a file, and no Kustomization that bootstraps them.
func twoClusters(listed string, namesAndContents ...string) files {
	both := "resources: [../s.yaml, " + listed + "]"
	return baseWith(base, append([]string{"s.yaml", service, "prod/kustomization.yaml", both, "stage/kustomization.yaml", both}, namesAndContents...)...)
}

// fluxTree has the Kustomization of the CRD below a cluster's own, by way of the folder apps.
func fluxTree(namesAndContents ...string) files {
	cluster := fixture.Edit(fluxAt, "crds", "apps", "./base", "./apps")
	return baseWith(base, append([]string{
		"cluster.yaml", cluster, "apps/kustomization.yaml", "resources: [s.yaml, db]", "apps/s.yaml", service,
		"apps/db/kustomization.yaml", "resources: [flux.yaml]", "apps/db/flux.yaml", fluxAt,
	}, namesAndContents...)...)
}

const (
	remote  = "resources:\n- https://example.invalid/operator.yaml\n"
	rescope = head + "spec:\n  scope: Cluster\n"

	betaHead = "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\nmetadata:\n  name: widgets.example.com\nspec:\n"
	v1beta1  = betaHead + "  group: example.com\n  version: v1\n  names: {kind: Widget, plural: widgets}\n  validation:\n    openAPIV3Schema:\n      properties:\n" +
		"        colour:\n          type: string\n        size:\n          type: integer\n"
	mergePatch = betaHead + "  validation:\n    openAPIV3Schema:\n      properties:\n        size: {type: string}\n"

	titleByReplacement = "replacements:\n- source: {kind: Service}\n  targets:\n  - select: {kind: CustomResourceDefinition}\n    options: {create: true}\n" +
		"    fieldPaths: [spec.versions.0.schema.openAPIV3Schema.properties.size.title]\n"
	colourByVariable = "configMapGenerator: [{name: a, envs: [a.env]}]\nreplacements:\n- source: {kind: ConfigMap, fieldPath: data.PATTERN}\n  targets:\n" +
		"  - {select: {kind: CustomResourceDefinition}, options: {create: true}, fieldPaths: [spec.versions.0.schema.openAPIV3Schema.properties.colour.pattern]}\n"
	aliasingVersion = "  - name: v1alpha1\n    served: false\n    storage: false\n    schema:\n      openAPIV3Schema:\n        type: object\n" +
		"        properties:\n          colour:\n            type: *text\n"
)

var scenarios = map[string]scenario{
	"a webhook that the build has": {old: baseWith(withHook, "base/hook.yaml", hook), new: files{"base/w.yaml": widget + second}},
	"one that is commented out": {
		old: baseWith(base+"#- path: hook.yaml\n", "base/hook.yaml", hook), new: files{"base/w.yaml": widget + second},
		want: want("warning storage-prunes-new-version base/w.yaml:23", "error preferred-version-loses-data base/w.yaml:23", "error preferred-version-loses-data base/w.yaml:23"),
	},
	"one that is switched off": {
		old: baseWith(withHook, "base/hook.yaml", hook, "base/w.yaml", widget+second), new: files{"base/kustomization.yaml": base + "patches:\n#- path: hook.yaml\n"},
		want: want("error conversion-webhook-removed base/w.yaml:5 from base/kustomization.yaml:4"),
	},
	"an overlay's patch removes a field": {
		old: baseWith(base, "prod/kustomization.yaml", overlay), new: files{"prod/kustomization.yaml": overlay + dropColour},
		want: want("error field-removed base/w.yaml:16 from prod/kustomization.yaml:6"),
	},
	"an overlay only labels": {old: baseWith(base, "prod/kustomization.yaml", overlay), new: files{"prod/kustomization.yaml": overlay + "labels: [{pairs: {a: b}}]"}},
	"one cause in a base and two overlays": {
		old: baseWith(base, "a/kustomization.yaml", overlay, "b/kustomization.yaml", overlay+"namePrefix: b-"), new: files{"base/w.yaml": narrow},
		want: want("error field-removed base/w.yaml:16"),
	},
	"an overlay moves to another release": {
		old: files{"v1/w.yaml": widget, "v2/w.yaml": narrow, "prod/kustomization.yaml": "resources:\n- ../v1/w.yaml\n"},
		new: files{"prod/kustomization.yaml": "resources:\n- ../v2/w.yaml\n"}, want: want("error field-removed v2/w.yaml:16 from prod/kustomization.yaml:2"),
	},
	"a CRD is no longer listed": {
		old: baseWith(base+"- g.yaml\n", "base/g.yaml", gadget), new: files{"base/kustomization.yaml": base}, want: want("error crd-left-build base/kustomization.yaml:1"),
	},
	"one that Flux never prunes": {
		old: baseWith(base+"- g.yaml\n", "base/g.yaml", gadget, "flux.yaml", fluxAt+"  prune: false\n"), new: files{"base/kustomization.yaml": base},
		want: want("warning crd-left-build base/kustomization.yaml:1"),
	},
	"Flux patches a folder of plain files": {
		old: files{"base/w.yaml": widget, "flux.yaml": fluxAt}, new: files{"flux.yaml": fluxAt + "  " + strings.ReplaceAll(dropColour, "\n", "\n  ")},
		want: want("error field-removed base/w.yaml:16 from flux.yaml:9"),
	},
	"Flux moves to another folder": {
		old: baseWith(base, "next/kustomization.yaml", base, "next/w.yaml", narrow, "flux.yaml", fluxAt), new: files{"flux.yaml": fixture.Edit(fluxAt, "./base", "./next")},
		want: want("error field-removed next/w.yaml:16 from flux.yaml:5"),
	},
	"to one with the same CRD": {
		old: baseWith(base, "next/kustomization.yaml", base, "next/w.yaml", widget, "flux.yaml", fluxAt), new: files{"flux.yaml": fixture.Edit(fluxAt, "./base", "./next")},
	},
	"its Kustomization goes":          {old: baseWith(base, "flux.yaml", fluxAt), new: files{"flux.yaml": ""}, want: want("error crd-left-build flux.yaml:5")},
	"that only moves to another file": {old: baseWith(base, "flux.yaml", fluxAt), new: files{"flux.yaml": "", "clusters/a.yaml": fluxAt}},
	"that is no longer listed": {
		old: fluxTree(), new: files{"apps/db/kustomization.yaml": "resources: []"}, want: want("error crd-left-build apps/db/flux.yaml:5"),
	},
	"whose folder is no longer listed": {
		old: fluxTree(), new: files{"apps/kustomization.yaml": "resources: [s.yaml]"}, want: want("error crd-left-build apps/db/flux.yaml:5"),
	},
	"whose parent is no longer listed": {
		old: fluxTree("root.yaml", fixture.Edit(fluxAt, "crds", "root", "./base", "./top"), "top/kustomization.yaml", "resources: [../cluster.yaml]"),
		new: files{"top/kustomization.yaml": "resources: [../apps/s.yaml]"}, want: want("error crd-left-build apps/db/flux.yaml:5"),
	},
	"that another folder lists instead": {
		old: fluxTree(), new: files{"apps/db/kustomization.yaml": "", "apps/kustomization.yaml": "resources: [s.yaml, db/flux.yaml]"},
	},
	"whose parent never prunes": {
		old: fluxTree("cluster.yaml", fixture.Edit(fluxAt, "crds", "apps", "./base", "./apps")+"  prune: false\n"), new: files{"apps/kustomization.yaml": "resources: [s.yaml]"},
	},
	"that nothing listed before": {old: fluxTree("apps/kustomization.yaml", "resources: [s.yaml]"), new: files{"apps/db/kustomization.yaml": "resources: []"}},
	"that a patch deletes": {
		old: fluxTree(), new: files{"apps/kustomization.yaml": "resources: [s.yaml, db]\npatches: [{path: p.yaml}]", "apps/p.yaml": fixture.Edit(fluxAt, "spec:\n  path: ./base", "$patch: delete")},
		want: want("error crd-left-build apps/db/flux.yaml:5"),
	},
	"that leaves its objects behind": {
		old: fluxTree("apps/db/flux.yaml", fluxAt+"  deletionPolicy: Orphan\n"), new: files{"apps/kustomization.yaml": "resources: [s.yaml]"},
		want: want("warning crd-left-build apps/db/flux.yaml:5"),
	},
	"that prunes only when it is deleted": {
		old: fluxTree("apps/db/flux.yaml", fluxAt+"  prune: false\n  deletionPolicy: Delete\n"), new: files{"apps/kustomization.yaml": "resources: [s.yaml]"},
		want: want("error crd-left-build apps/db/flux.yaml:5"),
	},
	"one of two clusters drops its own": {
		old: twoClusters("flux.yaml", "prod/flux.yaml", fluxAt, "stage/flux.yaml", fluxAt), new: files{"prod/kustomization.yaml": "resources: [../s.yaml]", "prod/flux.yaml": ""},
		want: want("error crd-left-build prod/flux.yaml:5"),
	},
	"or the one that they share": {
		old: twoClusters("../flux.yaml", "flux.yaml", fluxAt), new: files{"prod/kustomization.yaml": "resources: [../s.yaml]"}, want: want("error crd-left-build flux.yaml:5"),
	},
	"one of two clusters is given up": {
		old: twoClusters("flux.yaml", "prod/flux.yaml", fluxAt, "stage/flux.yaml", fluxAt), new: files{"stage/kustomization.yaml": "", "stage/flux.yaml": ""},
	},
	"a cluster's folder gets a kustomization that lists all": {
		old: baseWith(base, "prod/flux.yaml", fluxAt, "prod/system/kustomization.yaml", "resources: [sync.yaml]", "prod/system/sync.yaml", fixture.Edit(fluxAt, "crds", "system", "./base", "./prod")),
		new: files{"prod/kustomization.yaml": "resources: [flux.yaml, system]"},
	},
	"Flux patches a remote CRD": {
		old: files{"base/kustomization.yaml": remote, "flux.yaml": fluxAt}, new: files{"flux.yaml": fluxAt + "  " + strings.ReplaceAll(dropColour, "\n", "\n  ")},
		want: want("error kustomization-unchecked flux.yaml:7"), skipped: "mentions the kind",
	},
	"a patch deletes a remote CRD": {
		old: files{"kustomization.yaml": remote, "p.yaml": head + "$patch: delete\n"}, new: files{"kustomization.yaml": remote + "patches: [{path: p.yaml}]"},
		want: want("error kustomization-unchecked p.yaml:5"),
	},
	"a JSON patch beside a remote resource is for the local CRD": {
		old: baseWith(remote + "- w.yaml\n"),
		new: files{
			"base/kustomization.yaml": remote + "- w.yaml\npatches: [{path: p.yaml, target: {name: widgets.example.com}}]",
			"base/p.yaml":             "- {op: add, path: /spec/versions/0/schema/openAPIV3Schema/title, value: a}",
		},
		skipped: "built without what needs a download",
	},
	"a variable narrows a CRD": {
		old: baseWith(base+colourByVariable, "base/a.env", "PATTERN=^.*$"), new: files{"base/a.env": "PATTERN=^a$"}, want: want("error pattern-narrowed base/w.yaml:21"),
	},
	"a patch of a remote CRD is added": {
		old: files{"kustomization.yaml": remote}, new: files{"kustomization.yaml": remote + dropColour}, want: want("error kustomization-unchecked kustomization.yaml:4"), skipped: "mentions the kind",
	},
	"one is switched on": {
		old: files{"kustomization.yaml": remote, "p.yaml": rescope}, new: files{"kustomization.yaml": remote + "patches: [{path: p.yaml}]"},
		want: want("error kustomization-unchecked p.yaml:6"),
	},
	"one is switched off": {
		old: files{"kustomization.yaml": remote + "patches: [{path: p.yaml}]", "p.yaml": rescope}, new: files{"kustomization.yaml": remote},
		want: want("error kustomization-unchecked p.yaml:6"),
	},
	"one only converts": {old: files{"kustomization.yaml": remote, "p.yaml": hook}, new: files{"kustomization.yaml": remote + "patches: [{path: p.yaml}]"}},
	"one comes with a new kustomization": {
		old: files{"p.yaml": rescope}, new: files{"kustomization.yaml": remote + "patches: [{path: p.yaml}]"}, skipped: "the pin of operator.yaml is added",
	},
	"a merge patch reaches into a schema": {
		old: baseWith(base, "base/w.yaml", v1beta1), new: files{"base/kustomization.yaml": base + "patches: [{path: p.yaml}]", "base/p.yaml": mergePatch},
		want: want("warning v1beta1-api base/w.yaml:1", "error type-changed base/w.yaml:15 from base/p.yaml:9"),
	},
	"a replacement does": {
		old: baseWith(base+"- s.yaml\n", "base/s.yaml", service), new: files{"base/kustomization.yaml": base + "- s.yaml\n" + titleByReplacement},
	},
	"a schema has words that only kubectl takes for booleans": {
		old: baseWith(base, "base/w.yaml", widget+"            enum: [on, off]\n"), new: files{"base/w.yaml": widget + "            enum: [on]\n"},
		want: want("error enum-narrowed base/w.yaml:23", "warning yaml-misread base/w.yaml:23"),
	},
	"an alias leads from one schema to another": {
		old: baseWith(base), new: files{"base/w.yaml": fixture.Edit(widget, "type: string", "type: &text string") + aliasingVersion},
	},
	"a description looks like a schema": {
		old: baseWith(base + dropColour), new: files{"base/w.yaml": fixture.Edit(widget, "        properties:\n", "        description: |\n          Example:\n            a: b\n        properties:\n")},
	},
	"a schema has a key twice": {
		old: baseWith(base), new: files{"base/w.yaml": widget + "            type: string\n"},
		want: want("error kustomization-broken base/kustomization.yaml:1", "error yaml-misread base/w.yaml:23"),
	},
	"one that is deleted is said once": {
		old: baseWith(base+"- g.yaml\n", "base/g.yaml", gadget), new: files{"base/kustomization.yaml": base, "base/g.yaml": ""}, want: want("error crd-deleted base/g.yaml:4"),
	},
	"one that is renamed":       {old: baseWith(base), new: files{"base/kustomization.yaml": "resources: [x.yaml]", "base/w.yaml": "", "base/x.yaml": widget}},
	"one that gets an odd name": {old: baseWith(base), new: files{"base/kustomization.yaml": "resources: [größe + a.yaml]", "base/w.yaml": "", "base/größe + a.yaml": widget}},
	"it leaves a test's kustomization": {
		old: baseWith(base, "test/kustomization.yaml", overlay, "test/s.yaml", service), new: files{"test/kustomization.yaml": "resources: [s.yaml]"},
	},
	"it leaves one that is not configured": {
		old: baseWith(base, "dev/kustomization.yaml", overlay, "dev/s.yaml", service), new: files{"dev/kustomization.yaml": "resources: [s.yaml]"}, config: "kustomizations: [base]",
	},
	"a listed file is missing": {
		old: baseWith(base, "a/kustomization.yaml", overlay, "b/kustomization.yaml", overlay), new: files{"base/kustomization.yaml": base + "- gone.yaml\n"},
		want: want("error kustomization-broken base/kustomization.yaml:3"),
	},
	"it was missing before": {
		old: baseWith(base + "- gone.yaml\n"), new: files{"base/w.yaml": narrow}, want: want("error field-removed base/w.yaml:16"), skipped: "gone.yaml is no file",
	},
	"one without CRDs breaks": {old: files{"a/kustomization.yaml": "resources: [s.yaml]", "a/s.yaml": service}, new: files{"a/s.yaml": ""}},
	"a prefix renames the webhook's Service": {
		old: baseWith("resources: [w.yaml, s.yaml]\npatches: [{path: hook.yaml}]\n", "base/hook.yaml", hook, "base/s.yaml", service, "prod/kustomization.yaml", overlay),
		new: files{"prod/kustomization.yaml": overlay + "namePrefix: op-\n"}, want: want("warning conversion-service-missing base/hook.yaml:11"),
	},
}

func TestScenarios(t *testing.T) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repotest.Expect(t, repotest.Check(t, s.old, s.after(), s.config), s.want, s.skipped)
		})
	}
}

func TestNothingIsFetchedOrRun(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.Start()
	defer server.Close()
	url, trace := server.URL, filepath.Join(t.TempDir(), "ran")
	function := "apiVersion: example.com/v1\nkind: Run\nmetadata:\n  name: run\n  annotations:\n    config.kubernetes.io/function: '{exec: {path: /usr/bin/touch, args: [" + trace + "]}}'\n"
	for _, entry := range []string{
		"- " + url + "/operator.yaml", "- " + url + "/owner/repo.git//config?ref=v1", "- git::" + url + "/owner/repo",
		"components: [" + url + "/owner/repo//component]", "crds: [" + url + "/crds.json]", "openapi: {path: " + url + "/schema.json}",
		"patches: [{path: " + url + "/patch.yaml}]", "configurations: [" + url + "/names.yaml]", "transformers: [" + url + "/labels.yaml]",
		"helmCharts: [{name: db, version: 1.0.0, repo: " + url + "}]", "generators: [run.yaml]", "transformers: [run.yaml]", "validators: [run.yaml]",
		"replacements: [{path: " + url + "/replace.yaml}]", "configMapGenerator: [{name: a, files: [" + url + "/a.txt]}]",
	} {
		s := scenario{old: baseWith(base+entry, "base/run.yaml", function), new: files{"base/w.yaml": narrow}}
		repotest.Expect(t, repotest.Check(t, s.old, s.after(), ""), want("error field-removed base/w.yaml:16"), "built without what needs a download")
	}
	if _, err := os.Stat(trace); err == nil || connections.Load() > 0 {
		t.Errorf("the server saw %d connections, and the function's file: %v", connections.Load(), err)
	}
}

// TestKustomizeAgrees builds each kustomization of the scenarios with the real program, which it looks for in the folder that K8S_BIN names.
func TestKustomizeAgrees(t *testing.T) {
	program := programs.Find(t, "kustomize")
	for name, s := range scenarios {
		// The real program would try to download what is remote.
		if slices.ContainsFunc(slices.Collect(maps.Values(s.after())), func(text string) bool { return strings.Contains(text, "://") }) {
			continue
		}
		root := repotest.Write(t, s.after())
		for folder, ours := range buildAll(t, root) {
			// What Flux adds is in no folder.
			if strings.Contains(s.after()["flux.yaml"], "patches:") {
				continue
			}
			output, err := exec.CommandContext(t.Context(), program, "build", "--load-restrictor", "LoadRestrictionsNone", filepath.Join(root, folder)).Output()
			if diff := cmp.Diff(specsIn(t, output), specsIn(t, ours)); diff != "" || (err != nil) && len(ours) > 0 {
				t.Errorf("%s, %s: %v (-real +ours):\n%s", name, folder, err, diff)
			}
		}
	}
}

// buildAll returns the CRDs of each applied kustomization, by its folder.
func buildAll(t *testing.T, root string) map[string][]byte {
	side, err := source.Open(t.Context(), source.Folder(root), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	builder, built := &kustomize.Builder{Settings: &policy.Policy{}}, map[string][]byte{}
	targets, err := builder.Targets(t.Context(), side)
	for _, target := range targets {
		result, buildErr := builder.Build(t.Context(), build.Job{New: target})
		built[target.Root], err = nil, errors.Join(err, buildErr)
		for _, f := range result.New.Files {
			built[target.Root] = fmt.Appendf(built[target.Root], "%s\n---\n", f.Built.Text)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func specsIn(t *testing.T, text []byte) map[string]any {
	specs := map[string]any{}
	for document := range bytes.SplitSeq(text, []byte("\n---\n")) {
		var object struct {
			Kind     string
			Metadata struct{ Name string }
			Spec     any
		}
		if err := yaml.Unmarshal(document, &object); err != nil {
			t.Fatal(err)
		}
		if object.Kind == "CustomResourceDefinition" {
			specs[object.Metadata.Name] = object.Spec
		}
	}
	return specs
}
