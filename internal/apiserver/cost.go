package apiserver

import (
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// The run-time limits of CEL. The server installs rules whose estimated cost is ten times as high.
const (
	// CallCostLimit is for one evaluation of one rule.
	CallCostLimit = celconfig.PerCallLimit
	// RequestCostLimit is for all evaluations on one object.
	RequestCostLimit = celconfig.RuntimeCELCostBudget
)

// RuleEstimate is what the server makes of a CEL rule when it installs a CRD.
type RuleEstimate struct {
	Compiles bool
	// MaxCost is the most that one evaluation can cost.
	MaxCost uint64
}

// EstimateRules returns an estimate for each of a node's own rules, or nil if the node has no CEL type.
// isResource says that the node is the root of a custom resource, or an embedded one.
func EstimateRules(node *schema.Structural, isResource bool) (estimates []RuleEstimate) {
	if node == nil {
		return nil
	}
	env := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
	results, _ := cel.Compile(node, model.SchemaDeclType(node, isResource), CallCostLimit, env, cel.StoredExpressionsEnvLoader())
	for _, result := range results {
		estimates = append(estimates, RuleEstimate{Compiles: result.Error == nil, MaxCost: result.MaxCost})
	}
	return estimates
}
