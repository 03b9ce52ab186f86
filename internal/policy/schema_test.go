package policy

import (
	"os"
	"regexp"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

const schemaFile = "../../docs/crdgate.schema.json"

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestSchemaAndParserAgree(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	valid := map[string]bool{
		"exclued: [a]": false, "rules: {no-such-rule: error}": false, "rules: {field-removed: fatal}": false, "fail-on: notice": false,
		"accept: [{crd: a}]": false, "accept: [{reason: a}]": false, "accept: [{crd: a, reason: b, category: risk}]": false,
		"overrides: [{crd: a}]": false, "kubernetes-version: latest": false,
		"accept: [{crd: a, reason: b, file: c}]": true, "overrides: [{rule: field-removed, severity: notice}]": true,
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(readFile(t, "../../docs/configuration.md"), -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		valid[string(example[1])] = true
	}
	for text, want := range valid {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, parseErr := Single(sourceOf(text))
		if schemaErr := schema.Validate(document); (parseErr == nil) != want || (schemaErr == nil) != want {
			t.Errorf("%s\nparser: %v\nschema: %v", text, parseErr, schemaErr)
		}
	}
}
