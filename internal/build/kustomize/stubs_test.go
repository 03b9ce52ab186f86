package kustomize

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdgate/crdgate/internal/build/sandbox"
	"github.com/crdgate/crdgate/internal/test/fixture"
)

func TestStubsLeaveTheOutputAsItIs(t *testing.T) {
	const fields = "/spec/versions/0/schema/openAPIV3Schema/properties"
	patch := func(operation string) string {
		return "patches:\n- target: {kind: CustomResourceDefinition}\n  patch: '- " + operation + "'\n"
	}
	inConfigMap := "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  crd: |\n    " + strings.ReplaceAll(fixture.Widget, "\n", "\n    ")
	for name, c := range map[string]struct {
		resources, settings string
		needsWholeFiles     bool
	}{
		"no patch":            {resources: fixture.Widget},
		"CRLF":                {resources: strings.ReplaceAll(fixture.Widget, "\n", "\r\n")},
		"no last line end":    {resources: strings.TrimSpace(fixture.Widget)},
		"comments and blanks": {resources: fixture.Edit(fixture.Widget, "          colour:", "# A comment.\n\n          colour:") + "\n# Another.\n---\n" + fixture.AsGadget(fixture.Widget)},
		"odd scalars":         {resources: fixture.Widget + "            enum: [on, 010, 1e3, 2020-01-01, '<&>', ~]\n            description: |+\n              Kept:\n                a\n\n"},
		"a patch of a field":  {resources: fixture.Widget, settings: patch("{op: add, path: " + fields + "/size/minimum, value: 1}")},
		"a copy of all":       {resources: fixture.Widget, settings: patch("{op: copy, from: /spec/versions/0, path: /spec/versions/-}")},
		"a removal of all":    {resources: fixture.Widget, settings: patch("{op: remove, path: /spec/versions/0/schema}")},
		"a key in escapes": {
			resources: fixture.Widget, settings: patch(`{"op": "remove", "path": "` + fields + `/s\u0069ze/type"}`), needsWholeFiles: true,
		},
		"a CRD in a string": {resources: fixture.Widget + inConfigMap, needsWholeFiles: true},
		"an anchor":         {resources: fixture.Edit(fixture.Widget, "type: integer", "type: &t integer", "type: string", "type: *t"), needsWholeFiles: true},
	} {
		t.Run(name, func(t *testing.T) {
			const settings = "/kustomization.yaml"
			input := Input{Root: "/", Files: map[string][]byte{"/w.yaml": []byte(c.resources), settings: []byte("resources: [w.yaml]\n" + c.settings)}}
			input.isSetting = map[string]bool{settings: true}
			want, err := Run.Run(t.Context(), input, sandbox.DefaultLimits)
			if err != nil || want.Failure != "" {
				t.Fatal(err, want.Failure)
			}
			got, err := Runs{}.run(t.Context(), input)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%v (-whole +stubs):\n%s", err, diff)
			}

			stubbed, taken := input.withStubs()
			output, err := Run.Run(t.Context(), stubbed, sandbox.DefaultLimits)
			parts := Runs{}.partsOf(taken)
			if err != nil || !bytes.Contains(stubbed.Files["/w.yaml"], []byte(stubPrefix)) || restore(output, parts) == c.needsWholeFiles {
				t.Errorf("%v: the stubs should do: %t\n%s", err, !c.needsWholeFiles, stubbed.Files["/w.yaml"])
			}
		})
	}
}
