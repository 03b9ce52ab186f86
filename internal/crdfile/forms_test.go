package crdfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
)

// asKubectl returns the JSON that kubectl makes of a YAML document.
func asKubectl(t *testing.T, text string) []byte {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func diffJSON(t *testing.T, want, got []byte) string {
	t.Helper()
	var values [2]any
	for i, data := range [][]byte{want, got} {
		if err := json.Unmarshal(data, &values[i]); err != nil {
			t.Fatalf("%v in %s", err, data)
		}
	}
	return cmp.Diff(values[0], values[1])
}

func widgetJSON(t *testing.T) string {
	t.Helper()
	var text bytes.Buffer
	if err := json.Indent(&text, asKubectl(t, widget), "", "\t"); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestEveryFormGivesTheSameCRD(t *testing.T) {
	const other = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: widgets\n"
	asItem := "-" + indented(widget, "  ")[1:]
	forms := map[string]string{
		"plain":                 widget,
		"no final line end":     strings.TrimSpace(widget),
		"BOM":                   "\uFEFF" + widget,
		"CRLF":                  strings.ReplaceAll("---\n"+widget, "\n", "\r\n"),
		"indented":              indented(widget, "  "),
		"directive":             "%YAML 1.1\n---\n" + widget + "...\n",
		"bundle":                other + "--- # the CRD\n\n" + widget + "---\n---\n" + other,
		"after a broken object": "kind: ConfigMap\ndata: [\n---\n" + widget,
		"line separator":        "# a\u2028# b\n" + widget,
		"List":                  "apiVersion: v1\nkind: List\nitems:\n- kind: Namespace\n  metadata: {}\n" + asItem,
		"list of the kind":      "kind: CustomResourceDefinitionList\nitems:\n" + asItem,
		"OpenShift template":    "kind: Template\nobjects:\n" + asItem,
		"JSON":                  widgetJSON(t),
		"JSON with a BOM":       "\uFEFF" + widgetJSON(t),
		"JSON List":             `{"kind": "List", "items": [` + "\n" + widgetJSON(t) + "]}",
		"JSON stream":           `{"kind": "Namespace"}` + "\n" + widgetJSON(t),
		"JSON in a bundle":      other + "---\n" + widgetJSON(t),
		"merge key":             edit(widget, "            type: integer\n", "            <<: [{type: integer}, {type: string}]\n"),
		"alias":                 edit(widget, "app: widgets", "app: &plural widgets", "plural: widgets", "plural: *plural"),
	}
	for name, text := range forms {
		t.Run(name, func(t *testing.T) {
			doc := onlyDocument(t, text)
			if diff := diffJSON(t, asKubectl(t, widget), doc.JSON()); diff != "" || len(doc.Quirks) > 0 {
				t.Errorf("quirks %+v, content (-want +got):\n%s", doc.Quirks, diff)
			}
			line, exact := doc.Locate(pathOf(sizeAt + "/maximum"))
			if !exact || line != lineOf(t, text, "maximum") || !strings.HasSuffix(strings.TrimSuffix(doc.Text(line), ","), ": 10") {
				t.Errorf("the maximum is placed on line %d, which is %q", line, doc.Text(line))
			}
		})
	}
}

// PowerShell's ">" saves kubectl's output this way, and kubectl reads it.
func TestUTF16(t *testing.T) {
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(widget)
	if err != nil {
		t.Fatal(err)
	}
	if onlyDocument(t, text).Digest() != onlyDocument(t, widget).Digest() {
		t.Error("the CRD differs from the UTF-8 one")
	}
}

func TestValuesMeanWhatTheyMeanToKubectl(t *testing.T) {
	values := []string{
		"=", "[=, '!=', =~]", "y", "No", "'on'", "!!str yes", "~", "", "0o17", "017", "0x1F", "0b11", "1_000", "1e3", "1.0", "+1", ".5", "08",
		"1:30", "2024-01-02", "2024-01-02T03:04:05Z", "9223372036854775808", "!!binary aGk=", "!!float 1", "<<", `"\u00e9\t<&>"`,
		"{1: a, 1.5: b, true: c}", "{a: 1, <<: {a: 2}}", "{<<: {a: 2}, a: 1}", "{'<<': {a: 1}}", ">-\n              a\n              b",
	}
	for _, value := range values {
		text := edit(widget, "maximum: 10", "default: "+value)
		if diff := diffJSON(t, asKubectl(t, text), onlyDocument(t, text).JSON()); diff != "" {
			t.Errorf("%s (-kubectl +got):\n%s", value, diff)
		}
	}
}

func TestQuirks(t *testing.T) {
	tests := map[string]struct{ text, at, message string }{
		"y":              {edit(widget, "colour:", "y:"), " y:", `reads it as "true"`},
		"off":            {edit(widget, "colour:", "off:"), "off:", `reads it as "false"`},
		"null":           {edit(widget, "colour:", "null:"), "null:", "refuses the file"},
		"number":         {edit(widget, "colour:", "1.10:"), "1.10:", `reads it as "1.1"`},
		"duplicate":      {edit(widget, "colour:", "size: # again"), "# again", "given twice"},
		"JSON duplicate": {edit(widgetJSON(t), `"maximum": 10,`, "\"maximum\": 10,\n\"maximum\": 11,"), "11", "given twice"},
		"in an anchor":   {edit(widget, "size:\n", "size: &size\n            on: 1\n", colourLines, "          colour: *size\n"), "on: 1", `"true"`},
		"in an enum":     {edit(widget, "maximum: 10", "enum:\n            - Auto\n            - Off"), "- Off", "reads it as false"},
		"a boolean enum": {text: edit(widget, "maximum: 10", "enum: [True, false, 'on']")},
		"quoted":         {text: edit(widget, "colour:", `"y":`)},
		"override":       {text: edit(widget, "maximum: 10", "<<: {maximum: 5}\n            maximum: 10")},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			text := "\n---\n" + test.text
			quirks := onlyDocument(t, text).Quirks
			switch {
			case test.at == "" && len(quirks) == 0:
			case test.at == "" || len(quirks) != 1 || quirks[0].Line != lineOf(t, text, test.at) || !strings.Contains(quirks[0].Message, test.message):
				t.Errorf("got %+v, want %q at %q", quirks, test.message, test.at)
			}
		})
	}
}

func TestWhatIsNoWholeCRD(t *testing.T) {
	head, _, _ := strings.Cut(widget, "spec:")
	tests := map[string]struct {
		text, reason string
	}{
		"webhook patch":      {head + "spec:\n  conversion:\n    strategy: Webhook\n", "a patch"},
		"templated patch":    {head + "spec:\n  conversion:\n    strategy: {{ .Values.strategy }}\n", "a patch"},
		"metadata patch":     {head, "a patch"},
		"versions patch":     {head + "spec:\n  versions:\n  - name: v1\n", "a patch"},
		"assertion":          {head + "status:\n  storedVersions: [v1]\n", "assertion"},
		"head of a template": {"{{- if .Values.a }}\n" + head, "a piece of a template"},
		"patch target":       {text: "patches:\n- target:\n    kind: CustomResourceDefinition\n"},
		"list of targets":    {text: "- kind: CustomResourceDefinition\n  path: spec/conversion\n"},
		"in a ConfigMap":     {text: "kind: ConfigMap\ndata:\n  crd: |\n" + indented(widget, "    ")},
		"broken other kind":  {text: "kind: Job\nspec: [\n  kind: CustomResourceDefinition\n"},
		"templated RBAC":     {text: guarded("kind: ClusterRole\n# for each CustomResourceDefinition\nname: {{ .Release.Name }}\n")},
		"Crossplane's kind":  {text: edit(widget, crd.Kind, "CompositeResourceDefinition # no "+crd.Kind)},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			file := Parse("crd.yaml", []byte(test.text))
			if len(file.Documents)+len(file.Problems) > 0 || !file.Mentions || len(file.Partials) != min(len(test.reason), 1) {
				t.Fatalf("got %+v", file)
			}
			for _, partial := range file.Partials {
				if !strings.Contains(partial.Reason, test.reason) {
					t.Errorf("got %+v, want the reason %q", partial, test.reason)
				}
			}
		})
	}
}

func TestDumpWithoutTypeIsRecognised(t *testing.T) {
	_, body, _ := strings.Cut(widget, crd.Kind+"\n")
	if doc := onlyDocument(t, body+"status:\n  acceptedNames: {kind: Widget}\n"); doc.APIVersion != v1 {
		t.Errorf("got the apiVersion %q", doc.APIVersion)
	}
}

func TestParserSharesDocumentsButNotTheirLines(t *testing.T) {
	parser := NewParser(1 << 20)
	first := parser.Parse("a.yaml", []byte(widget)).Documents[0]
	second := parser.Parse("b.yaml", []byte("kind: Namespace\n---\n# Source: a.yaml\n"+widget)).Documents[0]
	line, _ := second.Locate(manifest.Path{"kind"})
	if first.Root() != second.Root() || line != 5 {
		t.Errorf("parsed once: %t, line of the kind: %d", first.Root() == second.Root(), line)
	}
}

func TestTheLimitOnAliasesIsForTheFile(t *testing.T) {
	text := widget + "          l0: &l0 {type: string}\n"
	for level := 1; level <= 8; level++ {
		text += fmt.Sprintf("          l%d: &l%[1]d {type: object, properties: {a: *l%d, b: *l%[2]d, c: *l%[2]d, d: *l%[2]d}}\n", level, level-1)
	}
	file := Parse("crd.yaml", []byte(strings.Repeat(text+"---\n", 8)))
	if len(file.Problems) != 1 || !strings.Contains(file.Problems[0].Message, "aliases") {
		t.Errorf("got %+v", file.Problems)
	}
	if file := Parse("crd.yaml", []byte(text)); len(file.Problems) > 0 {
		t.Errorf("one such document is refused: %+v", file.Problems)
	}
}
