package constraints

import (
	"maps"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// maxRemovals is how many removals Shrink tries.
const maxRemovals = 60

// Shrink removes from an object each field that it can while stillServes holds.
// The search leaves in only what some constraint asked for, but that includes defaults, which the server fills in.
func Shrink(object map[string]any, stillServes func() bool) {
	budget := maxRemovals
	var visit func(value any, root bool)
	visit = func(value any, root bool) {
		switch value := value.(type) {
		case []any:
			// A long list is there for its length, and its items should stay alike.
			if len(value) <= solver.MaxElements {
				for _, item := range value {
					visit(item, false)
				}
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if root && slices.Contains(schema.TypeFields, key) {
					continue
				}
				if budget--; budget < 0 {
					return
				}
				field := value[key]
				delete(value, key)
				if !stillServes() {
					value[key] = field
					visit(field, false)
				}
			}
		}
	}
	visit(object, true)
}
