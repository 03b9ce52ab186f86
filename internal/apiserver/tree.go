package apiserver

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
)

// tree is a schema that unfolds as objects reach into it. A witness has a
// handful of fields, and a request should cost no more in a schema of thousands.
type tree struct {
	server *Server
	props  *apiextensions.JSONSchemaProps
	root   bool

	fields      map[string]*tree
	items, rest *tree
	// defaulted are the fields that an object gets without naming them.
	defaulted []string
	// rules evaluates the node's own CEL rules, once an object has reached it.
	rules *cel.Validator
}

func (t *tree) unfold() {
	if t.fields != nil {
		return
	}
	t.fields = map[string]*tree{}
	for name := range t.props.Properties {
		if t.props.Properties[name].Default != nil {
			t.defaulted = append(t.defaulted, name)
		}
	}
	t.items, t.rest = t.branch(itemsOf(t.props)), t.branch(restOf(t.props))
}

func (t *tree) branch(props *apiextensions.JSONSchemaProps) *tree {
	if props == nil {
		return nil
	}
	return &tree{server: t.server, props: props}
}

// field returns nil for a key that the schema does not declare.
func (t *tree) field(name string) *tree {
	if t.fields[name] == nil {
		if declared, ok := t.props.Properties[name]; ok {
			t.fields[name] = t.branch(&declared)
		}
	}
	return t.fields[name]
}

// split sorts the contents of some values by the schema that they fall under.
func (t *tree) split(values []any) (fields map[string][]any, items, rest []any) {
	fields = map[string][]any{}
	for _, value := range values {
		list, _ := value.([]any)
		items = append(items, list...)
		object, _ := value.(map[string]any)
		for name, field := range object {
			if t.field(name) != nil {
				fields[name] = append(fields[name], field)
			} else {
				rest = append(rest, field)
			}
		}
	}
	return fields, items, rest
}

// unusedKey is no valid UTF-8, so no decoded object has it.
const unusedKey = "\xff"

// isCovered reports whether an excerpt has every declared field of a value.
func (t *tree) isCovered(excerpt *apiextensions.JSONSchemaProps, value any) bool {
	if t == nil {
		return true
	}
	switch value := value.(type) {
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !t.items.isCovered(itemsOf(excerpt), item) })
	case map[string]any:
		for name, field := range value {
			below, part := t.rest, restOf(excerpt)
			if t.field(name) != nil {
				declared, isKept := excerpt.Properties[name]
				if below, part = t.field(name), &declared; !isKept {
					return false
				}
			}
			if !below.isCovered(part, field) {
				return false
			}
		}
	}
	return true
}

// excerpt returns the schema without the fields that none of the values has or
// gets by default, and without CEL rules. On those values, it prunes, defaults and validates alike.
func (t *tree) excerpt(values ...any) *apiextensions.JSONSchemaProps {
	t.unfold()
	part := *t.props
	part.XValidations, part.Properties = nil, nil
	if part.Default != nil {
		values = append(slices.Clip(values), *part.Default)
	}

	fields, items, rest := t.split(values)
	for _, name := range t.defaulted {
		if fields[name] == nil {
			fields[name] = []any{}
		}
	}
	// CEL tells an object from a map by whether its schema has properties.
	if len(fields) == 0 && len(t.props.Properties) > 0 {
		part.Properties = map[string]apiextensions.JSONSchemaProps{unusedKey: {}}
	}
	if len(fields) > 0 {
		part.Properties = make(map[string]apiextensions.JSONSchemaProps, len(fields))
		for name, own := range fields {
			part.Properties[name] = *t.field(name).excerpt(own...)
		}
	}
	if t.items != nil {
		part.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: t.items.excerpt(items...)}
	}
	if t.rest != nil {
		part.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: t.rest.excerpt(rest...)}
	}
	return &part
}
