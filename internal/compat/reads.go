package compat

import "github.com/crdgate/crdgate/internal/compat/celexpr"

// RuleMayRead reports whether a CEL rule's result can depend on the value at a path of keys below self.
func RuleMayRead(source string, path []string) bool {
	rule, err := celexpr.Parse(source)
	return err != nil || rule.MayRead(path...)
}
