//go:build linux

package benchmark

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdgate/crdgate/internal/test/crdtest"
)

// BenchmarkProofs takes changes in which everything breaks to their size and to ten times that.
func BenchmarkProofs(b *testing.B) {
	crdgate := build(b)
	for _, shape := range []struct {
		name string
		size int
		// spec returns the schema of .spec for a limit, which the change lowers.
		spec func(size, limit int) crdtest.JSON
	}{
		{"defaults", 80, changedDefaults},
		{"required", 80, requiredSiblings},
		{"newly-required", 160, newlyRequired},
		{"shared-rule", 10, sharedRule},
		{"rules", 200, rulesOnOneObject},
		{"unguarded-rules", 30, unguardedRules},
		{"new-patterns", 30, newPatterns},
		{"enum", 20_000, longEnum},
		{"strings", 3456, nestedStrings},
	} {
		for _, size := range []int{shape.size, 10 * shape.size} {
			b.Run(fmt.Sprintf("%s=%d", shape.name, size), func(b *testing.B) {
				measureDiff(b, crdgate, crdtest.WithSchema(shape.spec(size, 100)), crdtest.WithSchema(shape.spec(size, 10)))
			})
		}
	}
}

// BenchmarkBoundsOnARealCRD adds maxLength to every free string in the spec of Argo's CronWorkflow.
func BenchmarkBoundsOnARealCRD(b *testing.B) {
	text := crdtest.Read(b, pairsIn(b, crdtest.Corpus(b, "large/argo-workflows-c5cb81b7"), ".yaml")[0][1])
	var before, after crdtest.JSON
	if yaml.Unmarshal(text, &before) != nil || yaml.Unmarshal(text, &after) != nil {
		b.Fatal("the CRD is no YAML")
	}
	node := after["spec"].(crdtest.JSON)["versions"].([]any)[0]
	for _, key := range []string{"schema", "openAPIV3Schema", "properties", "spec"} {
		node = node.(crdtest.JSON)[key]
	}
	boundStrings(node)
	measureDiff(b, build(b), before, after)
}

func boundStrings(schema any) {
	node, isSchema := schema.(crdtest.JSON)
	if !isSchema {
		return
	}
	if node["type"] == "string" && node["enum"] == nil && node["format"] == nil && node["pattern"] == nil && node["maxLength"] == nil {
		node["maxLength"] = 100
	}
	fields, _ := node["properties"].(crdtest.JSON)
	for _, field := range fields {
		boundStrings(field)
	}
	boundStrings(node["items"])
	boundStrings(node["additionalProperties"])
}

func measureDiff(b *testing.B, crdgate string, before, after crdtest.JSON) {
	b.Helper()
	command := []string{crdgate, "diff", "--format", "json"}
	for _, crd := range []crdtest.JSON{before, after} {
		path := filepath.Join(b.TempDir(), "crd.yaml")
		text, err := yaml.Marshal(crd)
		if err == nil {
			err = os.WriteFile(path, text, 0o600)
		}
		if err != nil {
			b.Fatal(err)
		}
		command = append(command, path)
	}
	measure(b, command...)
}

func fieldName(i int) string { return fmt.Sprint("field", i) }

func objectWith(size int, field crdtest.JSON) crdtest.JSON {
	fields := crdtest.JSON{}
	for i := range size {
		fields[fieldName(i)] = field
	}
	return crdtest.JSON{"type": "object", "properties": fields}
}

func changedDefaults(size, limit int) crdtest.JSON {
	return objectWith(size, crdtest.JSON{"type": "integer", "default": limit})
}

func requiredSiblings(size, limit int) crdtest.JSON {
	spec := objectWith(size, crdtest.JSON{"type": "string", "maxLength": limit})
	var required []string
	for i := range size {
		required = append(required, fieldName(i))
	}
	spec["required"] = required
	return spec
}

func rulesOnOneObject(size, limit int) crdtest.JSON {
	spec := objectWith(size, crdtest.JSON{"type": "integer"})
	var rules []crdtest.JSON
	for i := range size {
		rules = append(rules, crdtest.JSON{"rule": fmt.Sprintf("!has(self.%s) || self.%[1]s < %d", fieldName(i), limit)})
	}
	spec["x-kubernetes-validations"] = rules
	return spec
}

// longEnum loses its last values.
func longEnum(size, limit int) crdtest.JSON {
	var values []string
	for i := range size + limit/10 {
		values = append(values, fmt.Sprint("v", i))
	}
	return crdtest.JSON{"type": "string", "enum": values}
}

// nestedStrings has objects of twelve strings each, in objects of twelve objects each.
func nestedStrings(size, limit int) crdtest.JSON {
	const width = 12
	return objectWith(size/width/width, objectWith(width, objectWith(width, crdtest.JSON{"type": "string", "maxLength": limit})))
}

func newlyRequired(size, limit int) crdtest.JSON {
	spec := objectWith(size, crdtest.JSON{"type": "string"})
	if limit < 100 {
		spec["required"] = slices.Sorted(maps.Keys(spec["properties"].(crdtest.JSON)))
	}
	return spec
}

// sharedRule respells a rule that is costly on the largest list.
func sharedRule(size, limit int) crdtest.JSON {
	rule := "self.all(a, self.exists_one(b, a == b))"
	if limit < 100 {
		rule = "self.all(a, self.filter(b, a == b).size() == 1)"
	}
	return objectWith(size, crdtest.JSON{
		"type": "array", "maxItems": 400, "items": crdtest.JSON{"type": "integer"}, "x-kubernetes-validations": []any{crdtest.JSON{"rule": rule}},
	})
}

// unguardedRules gains an object whose rules all fail where a field is absent.
func unguardedRules(size, limit int) crdtest.JSON {
	if limit == 100 {
		return objectWith(0, nil)
	}
	added := objectWith(size, crdtest.JSON{"type": "integer"})
	var rules []crdtest.JSON
	for i := range size {
		rules = append(rules, crdtest.JSON{"rule": fmt.Sprintf("self.%s < %d", fieldName(i), limit)})
	}
	added["x-kubernetes-validations"] = rules
	return objectWith(1, added)
}

// newPatterns gains fields whose patterns each need a large automaton.
func newPatterns(size, limit int) crdtest.JSON {
	fields := crdtest.JSON{}
	for i := 0; limit < 100 && i < size; i++ {
		fields[fieldName(i)] = crdtest.JSON{"type": "string", "maxLength": 200, "pattern": fmt.Sprintf("a.{20}b%d$", i)}
	}
	return crdtest.JSON{"type": "object", "properties": fields}
}
