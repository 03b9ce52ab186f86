package celexpr

import (
	"errors"
	"math"
	"math/big"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/utils/ptr"

	"github.com/crdgate/crdgate/internal/compat/solver"
)

func bindable(value cases) bool {
	if len(value) != 1 {
		return false
	}
	switch t := value[0].term.(type) {
	case constant:
		return true
	case slotRef:
		return t.node.Structural() != nil
	case optional:
		return t.node.Structural() != nil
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
		case !present:
			return types.NewErr("no such key")
		case t.node.Undeclared:
			return types.DefaultTypeAdapter.NativeToValue(value)
		case t.node.Resource:
			structural = model.WithTypeAndObjectMeta(structural)
		}
		defaulting.Default(value, structural)
		return common.UnstructuredToVal(value, indexed(&model.Structural{Structural: structural}))
	}
	return types.DefaultTypeAdapter.NativeToValue(t.(constant).value)
}

var (
	programs  memo[cel.Program]
	errNotRun = errors.New("the expression was not evaluated")
)

// run evaluates an expression in Kubernetes' environment. It has no types to check it against.
// cost is what the server would charge for it.
func run(source string, bindings map[string]any) (result ref.Val, cost uint64, err error) {
	program, err := programs.get(source, func() (cel.Program, error) {
		env := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
		tree, issues := env.Parse(source)
		if issues.Err() != nil {
			return nil, issues.Err()
		}
		return env.Program(tree, cel.CostLimit(celconfig.PerCallLimit))
	})
	if err != nil {
		return nil, 0, errors.Join(errNotRun, err)
	}
	result, details, err := program.Eval(bindings)
	if errors.As(err, new(interpreter.EvalCancelledError)) {
		return nil, celconfig.PerCallLimit, errors.Join(errNotRun, err)
	}
	return result, ptr.Deref(details.ActualCost(), 0), err
}

func evaluate(source string, bindings map[string]any) solver.Evaluation {
	switch result, cost, err := run(source, bindings); {
	case errors.Is(err, errNotRun):
		return solver.Unevaluable.Costing(cost)
	case err != nil:
		return solver.Failed.Costing(cost)
	default:
		return represent(result).Costing(cost)
	}
}

// represent returns a value that compares like a CEL value does with the others of its type.
func represent(value ref.Val) solver.Evaluation {
	if scalar, ok := scalarOf(value); ok {
		return solver.Evaluated(scalar)
	}
	switch value := value.(type) {
	case types.Bytes:
		return solver.Evaluated(string(value))
	case types.Uint:
		return solver.Evaluated(new(big.Rat).SetUint64(uint64(value)))
	case types.Double, *types.Unknown:
		return solver.Unevaluable
	}
	switch amount, hasUnit := amountOf(value); {
	case amount != nil:
		return solver.Evaluated(amount)
	case hasUnit:
		return solver.Unevaluable
	}
	// Formulas only ask whether such a result equals a scalar, so any other value stands in for it.
	return solver.Evaluated([]any{})
}

// scalarOf returns a CEL value that JSON has too.
func scalarOf(value ref.Val) (any, bool) {
	switch value := value.(type) {
	case types.Null:
		return nil, true
	case types.Bool, types.Int, types.String:
		return value.Value(), true
	case types.Double:
		return float64(value), !math.IsNaN(float64(value)) && !math.IsInf(float64(value), 0)
	}
	return nil, false
}
