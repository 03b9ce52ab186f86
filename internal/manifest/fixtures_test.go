package manifest

import (
	"strings"
	"testing"
)

// widget is a small whole CRD. Tests derive their files from it with edit.
const widget = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  labels:
    app: widgets
spec:
  group: example.com
  names:
    kind: Widget
    plural: widgets
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required:
        - size
        properties:
          size:
            description: How large it is.
            type: integer
            maximum: 10
          colour:
            type: string
`

const (
	schemaAt = "spec/versions/0/schema/openAPIV3Schema"
	sizeAt   = schemaAt + "/properties/size"
)

// edit replaces each old text, which must be there, with the new one that follows it.
func edit(text string, oldAndNew ...string) string {
	for i := 0; i < len(oldAndNew); i += 2 {
		if !strings.Contains(text, oldAndNew[i]) {
			panic("the fixture lacks " + oldAndNew[i])
		}
		text = strings.Replace(text, oldAndNew[i], oldAndNew[i+1], 1)
	}
	return text
}

func indented(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func pathOf(slashed string) Path {
	return strings.Split(slashed, "/")
}

// lineOf returns the number of the first line that has the given text.
func lineOf(t *testing.T, text, part string) int {
	t.Helper()
	before, _, ok := strings.Cut(text, part)
	if !ok {
		t.Fatalf("the fixture lacks %q", part)
	}
	return strings.Count(before, "\n") + 1
}

func onlyDocument(t *testing.T, text string) *Document {
	t.Helper()
	file := Parse("crd.yaml", []byte(text))
	if len(file.Documents) != 1 || len(file.Problems) > 0 {
		t.Fatalf("got %d CRDs, the problems %+v and the partials %+v, want one CRD", len(file.Documents), file.Problems, file.Partials)
	}
	return file.Documents[0]
}

func onlyProblem(t *testing.T, text string) Problem {
	t.Helper()
	file := Parse("crd.yaml", []byte(text))
	if len(file.Problems) != 1 {
		t.Fatalf("got the problems %+v, want one", file.Problems)
	}
	return file.Problems[0]
}
