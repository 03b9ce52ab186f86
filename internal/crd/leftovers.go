package crd

import (
	"encoding/json"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"github.com/crdgate/crdgate/internal/manifest"
)

// Leftover is a v1beta1 field in a document that says v1.
type Leftover struct {
	Path manifest.Path
	// Successor is where v1 has the field.
	Successor string
}

// perVersion maps the fields that v1beta1 could share between versions to their v1 names.
var perVersion = []struct{ shared, own string }{
	{"validation", "schema"},
	{"subresources", "subresources"},
	{"additionalPrinterColumns", "additionalPrinterColumns"},
	{"selectableFields", "selectableFields"},
}

var underWebhook = []struct{ old, new string }{
	{"webhookClientConfig", "clientConfig"},
	{"conversionReviewVersions", "conversionReviewVersions"},
}

func (c *CRD) findLeftovers() (found []Leftover) {
	look := func(successor string, path ...string) {
		if c.Has(path) {
			found = append(found, Leftover{path, successor})
		}
	}
	lookInColumns := func(columns manifest.Path) {
		for i := 0; c.Has(Join(columns, strconv.Itoa(i))); i++ {
			look("jsonPath", Join(columns, strconv.Itoa(i), "JSONPath")...)
		}
	}
	look("spec.versions[*].name", "spec", "version")
	for _, field := range perVersion {
		look("spec.versions[*]."+field.own, "spec", field.shared)
	}
	for _, field := range underWebhook {
		look("spec.conversion.webhook."+field.new, "spec", "conversion", field.old)
	}
	for i := 0; c.Has(manifest.Path{"spec", "versions", strconv.Itoa(i)}); i++ {
		lookInColumns(manifest.Path{"spec", "versions", strconv.Itoa(i), "additionalPrinterColumns"})
	}
	return found
}

// adoptLeftovers moves v1beta1 fields to where v1 has them. A half-done
// migration is then one finding, not also a missing schema and lost fields.
func (c *CRD) adoptLeftovers(data []byte) ([]byte, error) {
	if c.V1beta1 {
		return data, nil
	}
	if c.Leftovers = c.findLeftovers(); len(c.Leftovers) == 0 {
		return data, nil
	}
	var root map[string]any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &root); err != nil {
		return nil, fmt.Errorf("decoding the CRD: %w", err)
	}
	spec, _ := root["spec"].(map[string]any)
	if name, ok := spec["version"]; ok && spec["versions"] == nil {
		spec["versions"] = []any{map[string]any{"name": name, "served": true, "storage": true}}
	}
	for _, version := range objects(spec["versions"]) {
		for _, field := range perVersion {
			if shared := spec[field.shared]; shared != nil && version[field.own] == nil {
				version[field.own] = runtime.DeepCopyJSONValue(shared)
			}
		}
		for _, column := range objects(version["additionalPrinterColumns"]) {
			if path, ok := column["JSONPath"]; ok {
				column["jsonPath"] = path
				delete(column, "JSONPath")
			}
		}
	}
	conversion, _ := spec["conversion"].(map[string]any)
	for _, field := range underWebhook {
		if value := conversion[field.old]; value != nil {
			if err := unstructured.SetNestedField(conversion, value, "webhook", field.new); err != nil {
				return nil, fmt.Errorf("reading spec.conversion: %w", err)
			}
		}
	}
	for _, leftover := range c.Leftovers {
		unstructured.RemoveNestedField(root, leftover.Path...)
	}
	return json.Marshal(root)
}

func objects(list any) (found []map[string]any) {
	items, _ := list.([]any)
	for _, item := range items {
		if object, ok := item.(map[string]any); ok {
			found = append(found, object)
		}
	}
	return found
}
