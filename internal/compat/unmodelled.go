package compat

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/crdgate/crdgate/internal/schema"
)

// compareUnmodelled keeps the keywords that no server takes, and that nothing here reasons about, from passing as safe.
func (c *comparison) compareUnmodelled(p *pair) {
	before, after := p.Old.Unmodelled(), p.New.Unmodelled()
	for _, keyword := range slices.Sorted(maps.Keys(after)) {
		if !reflect.DeepEqual(before[keyword], after[keyword]) {
			c.note(ChangeUndecided, p, keyword, fmt.Sprintf("changes %s, which crdgate does not reason about", keyword))
		}
	}
}

// compareWholeObjects does the same for new defaults under a constraint that sees all of an object's keys.
// Only the node's own minProperties and maxProperties are adjusted for those.
func (c *comparison) compareWholeObjects(p *pair) {
	if c.gainsDefaults(p) && (len(p.New.Keywords.Enum) > 0 || slices.ContainsFunc(p.New.Branches(), seesAllKeys)) {
		c.note(ChangeUndecided, p, "type", "gains a field with a default, under an enum or a combinator that counts its keys")
	}
}

func seesAllKeys(branch *schema.Node) bool {
	if branch == nil || branch.Undeclared {
		return false
	}
	isObject := func(value any) bool { return schema.KindOf(value).Has(schema.Container) }
	below := append(slices.Concat(branch.Branches(), slices.Collect(maps.Values(branch.Fields))), branch.Items)
	return branch.Keywords.MinProperties != nil || branch.Keywords.MaxProperties != nil ||
		slices.ContainsFunc(branch.Enum(), isObject) || slices.ContainsFunc(below, seesAllKeys)
}
