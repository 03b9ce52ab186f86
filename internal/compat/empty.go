package compat

import (
	"encoding/json"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/budget"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// Emptiness finds the schemas whose own keywords contradict each other. It is not for concurrent use.
type Emptiness struct {
	cache solver.Cache
	// known holds the answers by the keywords, since a shared type repeats them at many paths.
	known map[string]bool
}

// NewEmptiness returns one that proves nothing more once its budget is tight.
func NewEmptiness(steps *budget.Pair) *Emptiness {
	return &Emptiness{cache: solver.Cache{Budget: steps}, known: map[string]bool{}}
}

// AcceptsNoValue reports whether it is proved that a schema refuses every value but null, whatever the schemas below it say.
// It heeds neither CEL rules nor combinators, with which a field is forbidden on purpose.
func (e *Emptiness) AcceptsNoValue(props *apiextensions.JSONSchemaProps) bool {
	isUndeclared := func(name string) bool {
		_, isDeclared := props.Properties[name]
		return !isDeclared
	}
	hasRange := props.Minimum != nil && props.Maximum != nil || props.MinLength != nil && props.MaxLength != nil ||
		props.MinItems != nil && props.MaxItems != nil || props.MinProperties != nil || props.MaxProperties != nil
	if !hasRange && props.Pattern == "" && len(props.Enum) == 0 && !slices.ContainsFunc(props.Required, isUndeclared) {
		return false
	}
	own := ownKeywords(props)
	key, err := json.Marshal(own)
	if err != nil {
		return false
	}
	isEmpty, isKnown := e.known[string(key)]
	if !isKnown && !e.cache.Budget.IsTight() {
		isEmpty = e.search(own)
		e.known[string(key)] = isEmpty
	}
	return isEmpty
}

func (e *Emptiness) search(own apiextensions.JSONSchemaProps) (isEmpty bool) {
	holder := &apiextensions.JSONSchemaProps{Type: "object", Properties: map[string]apiextensions.JSONSchemaProps{"field": own}}
	node := schema.Root(holder, false, apiextensions.CustomResourceSubresources{}).Fields["field"]
	search := constraints.NewSearch(&e.cache)
	return search.SolveBriefly(search.Root(node).Is(schema.NonNull), func(*solver.Model) bool { return true }) == solver.Impossible
}

// ownKeywords returns a copy in which the fields, items and values may be anything.
func ownKeywords(props *apiextensions.JSONSchemaProps) apiextensions.JSONSchemaProps {
	anything := apiextensions.JSONSchemaProps{XPreserveUnknownFields: new(true)}
	own := *props
	own.Description, own.Default, own.XValidations, own.XListType, own.XListMapKeys = "", nil, nil, nil, nil
	own.AllOf, own.AnyOf, own.OneOf, own.Not = nil, nil, nil, nil
	own.Properties = map[string]apiextensions.JSONSchemaProps{}
	for name := range props.Properties {
		own.Properties[name] = anything
	}
	if own.Items != nil {
		own.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: &anything}
	}
	if rest := own.AdditionalProperties; rest != nil && rest.Schema != nil {
		own.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: &anything}
	}
	return own
}
