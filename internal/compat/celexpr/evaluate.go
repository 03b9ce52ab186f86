package celexpr

import (
	"math"
	"slices"
	"strconv"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/api/resource"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// compute returns a derived slot for an expression that has no translation.
func (s scope) compute(e ast.Expr) cases {
	opaque := opaqueExpr{scope: s}
	key := opaque.describe(e, nil)
	source, err := s.rule.source(e)
	for _, name := range opaque.variables {
		opaque.unbound = opaque.unbound || !bindable(s.variables[name])
	}
	if err != nil || opaque.unbound {
		slot := s.search.Unknown()
		return cases{{slot.Is(schema.Present), computed{slot}}}
	}

	derivation := opaque.derivation
	derivation.Key = key
	derivation.Reads = func(name string) bool { return slices.Contains(opaque.fields, name) }
	derivation.Hints = []*solver.Hints{s.rule.hints, &commonValues}
	derivation.Compute = func(values *solver.Model) (any, bool) {
		bindings := map[string]any{}
		for _, name := range opaque.variables {
			bindings[name] = func() ref.Val { return bind(s.variables[name][0].term, values) }
		}
		return evaluate(source, bindings)
	}
	if len(derivation.Inputs)+len(derivation.Tested) == 0 {
		if value, ok := derivation.Compute(nil); ok && !schema.KindOf(value).Has(schema.Container) {
			return always(constant{value})
		}
	}
	slot := s.search.Derive(derivation)
	return cases{{slot.Is(schema.Present), computed{slot}}}
}

func bindable(value cases) bool {
	if len(value) != 1 {
		return false
	}
	switch value[0].term.(type) {
	case constant, slotRef, optional:
		return true
	}
	return false
}

// bind returns a variable's value as the server would present it to a rule.
func bind(t term, values *solver.Model) ref.Val {
	switch t := t.(type) {
	case optional:
		if value, ok := values.Value(t.slot); !ok || value == nil {
			return types.OptionalNone
		}
		return types.OptionalOf(bind(t.slotRef, values))
	case slotRef:
		value, present := values.Value(t.slot)
		structural := t.node.Structural()
		switch {
		case !present || structural == nil:
			return types.NewErr("no such key")
		case t.node.Undeclared:
			return types.DefaultTypeAdapter.NativeToValue(value)
		case t.node.Resource:
			structural = model.WithTypeAndObjectMeta(structural)
		}
		defaulting.Default(value, structural)
		return common.UnstructuredToVal(value, &model.Structural{Structural: structural})
	}
	return types.DefaultTypeAdapter.NativeToValue(t.(constant).value)
}

var programs memo[cel.Program]

func evaluate(source string, bindings map[string]any) (any, bool) {
	program, err := programs.get(source, func() (cel.Program, error) {
		env := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
		tree, issues := env.Parse(source)
		if issues.Err() != nil {
			return nil, issues.Err()
		}
		return env.Program(tree, cel.CostLimit(celconfig.PerCallLimit))
	})
	if err != nil {
		return nil, false
	}
	result, _, err := program.Eval(bindings)
	if err != nil {
		return nil, false
	}
	if value, ok := scalarOf(result); ok {
		return value, true
	}
	// Formulas only ask whether such a result equals a scalar, so any other value stands in for it.
	return []any{}, true
}

// scalarOf returns a JSON value that compares like a CEL value.
func scalarOf(value ref.Val) (any, bool) {
	switch value := value.(type) {
	case types.Null:
		return nil, true
	case types.Bool, types.Int, types.String:
		return value.Value(), true
	case types.Bytes:
		return string(value), true
	case types.Uint:
		return int64(value), value <= math.MaxInt64
	case types.Double:
		return float64(value), !math.IsNaN(float64(value)) && !math.IsInf(float64(value), 0)
	case types.Duration:
		return value.Nanoseconds(), true
	case types.Timestamp:
		return value.UnixMicro(), true
	case apiservercel.Quantity:
		return numberOf(value.DeepCopy())
	}
	return nil, false
}

// numberOf goes through decimal text, so that 300m and 0.3 come out the same.
func numberOf(quantity resource.Quantity) (any, bool) {
	if whole, ok := quantity.AsInt64(); ok {
		return whole, true
	}
	if math.IsInf(quantity.AsApproximateFloat64(), 0) {
		return nil, false
	}
	number, err := strconv.ParseFloat(quantity.AsDec().String(), 64)
	return number, err == nil
}
