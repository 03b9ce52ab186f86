package apiserver

import (
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/crdgate/crdgate/internal/budget"
)

// Server answers for related CRDs, such as the two sides of a change, and compiles
// the CEL rules that they share only once. The zero Server is ready, and safe for concurrent use.
type Server struct {
	// Budget is charged for each write to an Endpoint. It may be nil.
	Budget *budget.Pair

	mutex sync.Mutex
	// compiled holds nodes by the text of their first rule.
	compiled map[string][]compiledNode
}

type compiledNode struct {
	props *apiextensions.JSONSchemaProps
	root  bool
	rules func() *cel.Validator
}

// maxLookBack bounds the search for a node that compiles alike, since thousands of different fields may share a rule.
const maxLookBack = 8

// rulesOf returns the validator of a node's own rules, or nil if it has none.
func (s *Server) rulesOf(props *apiextensions.JSONSchemaProps, root bool) *cel.Validator {
	if len(props.XValidations) == 0 {
		return nil
	}
	return s.compilation(props, root)()
}

// compilation is shared with the nodes that compile alike, and runs outside the lock.
func (s *Server) compilation(props *apiextensions.JSONSchemaProps, root bool) func() *cel.Validator {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	first := props.XValidations[0].Rule
	candidates := s.compiled[first]
	for _, other := range candidates[max(0, len(candidates)-maxLookBack):] {
		if other.root == root && compileAlike(other.props, props) {
			return other.rules
		}
	}
	if s.compiled == nil {
		s.compiled = map[string][]compiledNode{}
	}
	rules := sync.OnceValue(func() *cel.Validator {
		s.Budget.Spend(stepsPerCompilation * len(props.XValidations))
		return compile(props, root)
	})
	s.compiled[first] = append(candidates, compiledNode{props, root, rules})
	return rules
}

// compile works on the whole node, since a rule may mention fields that an excerpt lacks.
func compile(props *apiextensions.JSONSchemaProps, root bool) *cel.Validator {
	whole, err := schema.NewStructural(props)
	if err != nil {
		return nil // no server takes such a CRD, which is reported by itself
	}
	visitor := schema.Visitor{Structural: func(node *schema.Structural) bool {
		if node != whole {
			node.XValidations = nil
		}
		return true
	}}
	visitor.Visit(whole)
	return cel.NewValidator(whole, root || whole.XEmbeddedResource, celconfig.PerCallLimit)
}
