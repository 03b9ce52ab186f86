package apiserver

import celconfig "k8s.io/apiserver/pkg/apis/cel"

// These weigh the parts of a write against one step of a search, by the time that each takes.
const (
	stepsPerValue       = 4
	stepsPerRule        = 5
	stepsPerCompilation = 200
	propertiesPerStep   = 4
	costPerStep         = 16
	// The validator compares each error with all before it.
	errorPairsPerStep = 100
)

// stepsOf returns the work of a write. left is what its CEL rules have left of a request's cost, and is negative if one ran out.
func stepsOf(object Object, errors int, left int64) int {
	cost := celconfig.RuntimeCELCostBudget - left
	if left < 0 {
		cost = celconfig.PerCallLimit
	}
	return stepsPerValue*(valuesIn(object)+errors) + errors*errors/errorPairsPerStep + int(cost/costPerStep)
}

func valuesIn(value any) int {
	count := 1
	switch value := value.(type) {
	case map[string]any:
		for _, child := range value {
			count += valuesIn(child)
		}
	case []any:
		for _, child := range value {
			count += valuesIn(child)
		}
	}
	return count
}
