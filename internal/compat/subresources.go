package compat

import (
	"math"
	"strings"

	"github.com/crdgate/crdgate/internal/logic"
	"github.com/crdgate/crdgate/internal/schema"
)

// compareSubresources looks at what a new subresource does to requests that know nothing of it.
func (c *comparison) compareSubresources() {
	before, after := c.before.version.Subresources, c.after.version.Subresources
	if before.Status == nil && after.Status != nil {
		s := loss(SubresourceAdded, c.root().child("status"), "is dropped from writes to the main endpoint, now that it is a subresource")
		s.atOnce = true
		c.judgeSubresource("status", s)
	}
	if after.Scale == nil {
		return
	}
	for _, path := range []string{after.Scale.SpecReplicasPath, after.Scale.StatusReplicasPath} {
		if before.Scale != nil && (path == before.Scale.SpecReplicasPath || path == before.Scale.StatusReplicasPath) {
			continue
		}
		if p := c.root().follow(path); p != nil && c.judgeSubresource("scale", replicaSuspicion(p)) {
			return
		}
	}
}

func (c *comparison) judgeSubresource(name string, s suspicion) bool {
	s.path, s.oldPath = c.after.version.Path("subresources", name), c.before.version.Path("subresources", name)
	return c.judge(s) != nil
}

// follow returns the position of a path such as .spec.replicas, or nil unless both schemas keep it.
func (p *position) follow(path string) *position {
	for name := range strings.SplitSeq(strings.TrimPrefix(path, "."), ".") {
		if p = p.child(name); p.before == nil || p.after == nil || p.isNew() {
			return nil
		}
	}
	return p
}

func replicaSuspicion(p *position) suspicion {
	const change = "must now be an integer from 0 to 2147483647, as the scale subresource reads it"
	return refusal(SubresourceAdded, p, "", change, func(value *logic.Slot) logic.Formula {
		return logic.Or(
			value.AtMost(logic.Rational(int64(0)), true),
			value.AtLeast(logic.Rational(int64(math.MaxInt32)), true),
			value.Is(schema.NonNull&^schema.Integer))
	})
}
