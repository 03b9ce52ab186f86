package apiserver

import (
	"maps"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// ruleTree compiles a schema's CEL rules as objects reach them. A witness
// reaches a handful, and compiling all of them would take most of a run.
type ruleTree struct {
	node *schema.Structural
	root bool

	// own evaluates the rules of this node alone.
	own         *cel.Validator
	fields      map[string]*ruleTree
	items, rest *ruleTree
}

func newRuleTree(root *schema.Structural) *ruleTree {
	return &ruleTree{node: root, root: true}
}

// validatorFor returns a validator with every rule that applies to a part of value.
func (t *ruleTree) validatorFor(value any) *cel.Validator {
	t.grow(value)
	return t.assemble()
}

func (t *ruleTree) grow(value any) {
	if t.own == nil {
		t.own = compileOwnRules(t.node, t.root || t.node.XEmbeddedResource)
		t.fields = map[string]*ruleTree{}
		if t.node.Items != nil {
			t.items = &ruleTree{node: t.node.Items}
		}
		if rest := t.node.AdditionalProperties; rest != nil && rest.Structural != nil {
			t.rest = &ruleTree{node: rest.Structural}
		}
	}
	switch value := value.(type) {
	case []any:
		for i := 0; i < len(value) && t.items != nil; i++ {
			t.items.grow(value[i])
		}
	case map[string]any:
		for name, field := range value {
			if declared, ok := t.node.Properties[name]; ok {
				if t.fields[name] == nil {
					t.fields[name] = &ruleTree{node: &declared}
				}
				t.fields[name].grow(field)
			} else if t.rest != nil {
				t.rest.grow(field)
			}
		}
	}
}

func (t *ruleTree) assemble() *cel.Validator {
	if t == nil || t.own == nil {
		return nil
	}
	validator := *t.own
	validator.Items, validator.AdditionalProperties = t.items.assemble(), t.rest.assemble()
	validator.Properties = make(map[string]cel.Validator, len(t.fields))
	for name, field := range t.fields {
		validator.Properties[name] = *field.assemble()
	}
	return &validator
}

func compileOwnRules(node *schema.Structural, resource bool) *cel.Validator {
	if len(node.XValidations) == 0 {
		return &cel.Validator{Schema: node}
	}
	alone := withoutRules(node)
	alone.XValidations = node.XValidations
	return cel.NewValidator(alone, resource, celconfig.PerCallLimit)
}

func withoutRules(node *schema.Structural) *schema.Structural {
	if node == nil {
		return nil
	}
	bare := *node
	bare.XValidations, bare.Items, bare.Properties = nil, withoutRules(node.Items), maps.Clone(node.Properties)
	for name, field := range node.Properties {
		bare.Properties[name] = *withoutRules(&field)
	}
	if rest := node.AdditionalProperties; rest != nil {
		bare.AdditionalProperties = &schema.StructuralOrBool{Structural: withoutRules(rest.Structural), Bool: rest.Bool}
	}
	return &bare
}
