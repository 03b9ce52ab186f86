package gate

import (
	"fmt"
	"strings"
	"testing"
)

func TestHelmTemplates(t *testing.T) {
	dressed := func(crd string) string {
		return guarded(edit(crd,
			nameLine, nameLine+"  labels:\n    {{- include \"labels\" . | nindent 4 }}\n"+guarded("  annotations:\n    a: {{ .Values.a }}\n"),
			scopeLine, scopeLine+`  conversion:
    strategy: {{ .Values.strategy }}
    {{- with .Values.webhook }}
    webhook:
      clientConfig:
        url: https://{{ .host }}/convert
        service: {{ toYaml .service | nindent 10 }}
    {{- end }}
`))
	}
	change := func(before, after string, want ...string) scenario {
		for i := range want {
			want[i] += " a.yaml"
		}
		return scenario{old: files{"a.yaml": before}, new: files{"a.yaml": after}, crds: 1, want: want}
	}
	inBoth := func(line, templated string, want ...string) scenario {
		return change(edit(widget, line, templated), edit(narrow, line, templated), want...)
	}
	const unchecked, removed = "warning schema-templated", "error field-removed"
	older := edit(widget, "k8s.io/v1", "k8s.io/v1beta1")
	switched := func(first, second string) string {
		return "{{- if .Values.v1 }}\n" + first + "{{- else }}\n" + second + "{{- end }}\n"
	}
	runScenarios(t, map[string]scenario{
		"a plain CRD becomes a template": change(widget, dressed(widget)),
		"a break in a template":          change(dressed(widget), dressed(narrow), removed),
		"a server-side field":            change(dressed(widget), dressed(dumped), "error server-field-harmful"),
		"an invalid schema":              change(dressed(widget), dressed(widget+"          shape: {type: circle}\n"), "error crd-invalid"),

		"a templated keyword and a break":    inBoth("type: integer", "type: integer\n            maximum: {{ .Values.max }}", removed, unchecked),
		"a templated type and a break":       inBoth("type: integer", "type: {{ .Values.type }}", removed, unchecked),
		"a conditional field and a break":    inBoth(sizeLines, guarded(sizeLines), removed, unchecked),
		"an included field and a break":      inBoth("type: integer", `{{- include "size" . | nindent 12 }}`, removed, unchecked),
		"a templated served and a break":     inBoth("served: true", "served: {{ .Values.served }}", unchecked, removed),
		"a templated scope and a break":      inBoth("Namespaced", "{{ .Values.scope }}", unchecked, removed),
		"an included conversion and a break": inBoth(scopeLine, scopeLine+"  {{- include \"conversion\" . | nindent 2 }}\n", unchecked, removed),
		"a conditional version and a break":  inBoth("  - name: v1\n", guarded(secondVersion)+"  - name: v1\n", unchecked, removed),

		"the spec goes into an include": change(widget, upTo("  group")+"  {{- include \"spec\" . | nindent 2 }}\n", unchecked),
		"a conditional requirement":     change(widget, widget+guarded("        required: [size]\n"), unchecked),
		"a conditional rule":            change(widget, widget+"        x-kubernetes-validations:\n"+guarded("        - rule: has(self.size)\n"), unchecked),
		"a break in a conditional field": change(
			edit(widget, sizeLines, guarded(sizeLines+"            maximum: 9\n")),
			edit(widget, sizeLines, guarded(sizeLines+"            maximum: 5\n")),
			unchecked, "error bound-tightened"),
		"a new bound in a conditional field": change(
			edit(widget, sizeLines, guarded(sizeLines)), edit(widget, sizeLines, guarded(sizeLines+"            maximum: 5\n")),
			unchecked, "error bound-tightened"),
		"a conditional version loses its subresource": change(
			widget+guarded(secondVersion+"    subresources: {status: {}}\n"), widget+guarded(secondVersion),
			"error subresource-removed", unchecked),
		"a field becomes conditional":     change(widget, edit(widget, sizeLines, guarded(sizeLines)), unchecked),
		"a field goes into an include":    change(widget, edit(widget, sizeLines, "          {{- include \"size\" . | nindent 10 }}\n"), unchecked),
		"the versions go into an include": change(widget, upTo("  - name")+"  {{- toYaml .Values.versions | nindent 2 }}\n", unchecked),

		"each branch's CRD has its own past": {
			old: files{"a.yaml": switched(wide, older)}, new: files{"a.yaml": switched(widget, older)},
			crds: 2, want: []string{removed + " a.yaml"},
		},
	})
}

// secondVersion is served but not stored, and has a field that the storage version lacks.
const secondVersion = `  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          weight:
            type: integer
`

const jsonPatch = `kind: Kustomization
patches:
- target: {kind: CustomResourceDefinition, name: widgets.example.com}
  patch: |
    - {op: add, path: /spec/conversion, value: {strategy: Webhook}}
`

func TestWebhookPatches(t *testing.T) {
	newVersion := func(unchanged files, config string, want ...string) scenario {
		s := scenario{old: files{"a.yaml": widget}, new: files{"a.yaml": widget + secondVersion}, config: config, crds: 1, want: want}
		for name, content := range unchanged {
			s.old[name], s.new[name] = content, content
		}
		return s
	}
	const pruned, chartFile = "warning storage-prunes-new-version a.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"
	runScenarios(t, map[string]scenario{
		"none":                   newVersion(nil, "", pruned),
		"an unchanged patch":     newVersion(files{"patches/p.yaml": patch}, ""),
		"an excluded patch":      newVersion(files{"patches/p.yaml": patch}, "exclude: [patches]", pruned),
		"a patch in test data":   newVersion(files{"testdata/p.yaml": patch}, "", pruned),
		"the configuration":      newVersion(nil, "conversion-webhooks: ['*.example.com']"),
		"another CRD's patch":    newVersion(files{"p.yaml": edit(patch, "widgets", "gadgets")}, "", pruned),
		"a patch without one":    newVersion(files{"p.yaml": edit(patch, "Webhook", "None")}, "", pruned),
		"inside a kustomization": newVersion(files{"kustomization.yaml": fmt.Sprintf("patches:\n- patch: %q\n", patch)}, ""),
		"as a JSON patch":        newVersion(files{"kustomization.yaml": jsonPatch}, ""),
		"as one of another CRD":  newVersion(files{"kustomization.yaml": edit(jsonPatch, "widgets.example", "widgets.other")}, "", pruned),
		"outside the copy's chart": {
			old: files{"c/Chart.yaml": chartFile, "c/crds/a.yaml": widget, "p.yaml": patch}, crds: 1, want: []string{"warning storage-prunes-new-version c/crds/a.yaml"},
			new: files{"c/Chart.yaml": chartFile, "c/crds/a.yaml": widget + secondVersion, "p.yaml": patch},
		},
		"a patch that goes": {old: files{"p.yaml": patch}, new: files{}, skipped: []string{"p.yaml: a patch that named a conversion webhook"}},
	})
	notes := newVersion(files{"b.yaml": patch, "c.yaml": patch}, "").run(t).Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "conversion webhook of b.yaml") {
		t.Errorf("the notes do not name the patch that is trusted: %q", notes)
	}
}
