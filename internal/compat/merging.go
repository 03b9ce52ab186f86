package compat

import (
	"fmt"

	"github.com/crdgate/crdgate/internal/schema"
)

const (
	listType    = "x-kubernetes-list-type"
	listMapKeys = "x-kubernetes-list-map-keys"
	mapType     = "x-kubernetes-map-type"
)

// compareMerging looks at how server-side apply combines the values of two managers.
func (c *comparison) compareMerging(p *position) {
	if p.isInsideAtomic() {
		return
	}
	if before, after := p.before.ListStrategy(), p.after.ListStrategy(); before != after && p.kinds().Has(schema.Array) {
		c.note(MergeStrategyChanged, p, p.changedSpelling(listType), fmt.Sprintf("changes its list type from %s to %s", before, after))
	}
	if before, after := p.before.MapType(), p.after.MapType(); before != after && p.kinds().Has(schema.Object) {
		c.note(MergeStrategyChanged, p, mapType, fmt.Sprintf("changes its map type from %s to %s", before, after))
	}
}

// isInsideAtomic reports whether, on either side, apply replaces some ancestor as a whole.
func (p *position) isInsideAtomic() bool {
	if p.parent == nil {
		return false
	}
	for _, owner := range []*schema.Node{p.parent.before, p.parent.after} {
		if p.step == toItem && owner.ListType() != "map" || p.step != toItem && owner.MapType() == "atomic" {
			return true
		}
	}
	return p.parent.isInsideAtomic()
}
