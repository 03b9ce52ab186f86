package celexpr

import (
	"sync"

	"k8s.io/apiserver/pkg/cel/common"
)

// indexedSchema keeps the index of an object's fields. Kubernetes builds that anew for each
// field that a rule reads, which takes far longer than the rule on a list of wide objects.
type indexedSchema struct {
	common.Schema
	properties func() map[string]common.Schema
	items      func() common.Schema
}

func indexed(schema common.Schema) common.Schema {
	if schema == nil || schema.Type() != "object" && schema.Type() != "array" {
		return schema
	}
	return &indexedSchema{
		Schema: schema,
		properties: sync.OnceValue(func() map[string]common.Schema {
			fields := schema.Properties()
			for name, field := range fields {
				fields[name] = indexed(field)
			}
			return fields
		}),
		items: sync.OnceValue(func() common.Schema { return indexed(schema.Items()) }),
	}
}

func (s *indexedSchema) Properties() map[string]common.Schema { return s.properties() }

func (s *indexedSchema) Items() common.Schema { return s.items() }
