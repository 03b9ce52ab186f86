package compat

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
	"github.com/crdgate/crdgate/internal/schemadiff"
)

const (
	// unboundedSize is the size that the largest value has where the schema sets no limit.
	unboundedSize = 1000
	// maxLargestSize is the most elements that it has in one container, and maxLargestBytes about what fits in etcd.
	maxLargestSize  = 20_000
	maxLargestBytes = 1_200_000
	// minElementBytes is the room that is set aside for each element.
	minElementBytes = 16
)

// judgeCost tries a rule that is true of all old values on the largest of them, if the server may give up on it there.
func (c *comparison) judgeCost(rule newRule, estimates []apiserver.RuleEstimate) *record {
	if rule.index >= len(estimates) {
		return nil
	}
	var total float64
	for _, estimate := range estimates {
		total += float64(estimate.MaxCost)
	}
	cost := estimates[rule.index].MaxCost
	mayExhaustRequest := total*repetitions(rule.at) > apiserver.RequestCostLimit
	if cost <= apiserver.CallCostLimit && !mayExhaustRequest || replacesDearerRule(rule.at, cost) {
		return nil
	}

	o := rule.obligation("has a rule that may exceed the server's cost limit on large values, ", nil)
	// The server does not give the rule's own message then.
	o.refused, o.edit.RuleMessage = refusedForCost, ""
	if mayExhaustRequest {
		o.at, o.inputs = c.root(), nil
		for _, other := range rule.at.New.Keywords.XValidations {
			o.inputs = append(o.inputs, inputsOf(other, pathBelow(nil, rule.at))...)
		}
	}
	if c.isUnreadable(o.oldPath, o.path) {
		return nil
	}
	p := c.newProof(o)
	found := c.record(p, p.tryLargest())
	if found != nil && found.Kind != ChangeUndecided {
		found.Message = "refuses large values that were accepted, by exceeding the server's cost limit in the rule " + clip(rule.Canonical)
	}
	return found
}

// repetitions returns how many values the largest object has at a pair.
func repetitions(p *pair) float64 {
	switch {
	case p.Parent == nil:
		return 1
	case p.Step == schemadiff.ToItems:
		return repetitions(p.Parent) * float64(ptr.Deref(p.Parent.Old.Keywords.MaxItems, unboundedSize))
	case p.Step == schemadiff.ToRest:
		return repetitions(p.Parent) * float64(ptr.Deref(p.Parent.Old.Keywords.MaxProperties, unboundedSize))
	}
	return repetitions(p.Parent)
}

// replacesDearerRule reports whether a node lost a rule whose estimate was at least as high, and gained no more rules than it lost.
func replacesDearerRule(p *pair, cost uint64) bool {
	if len(p.New.Keywords.XValidations) > len(p.Old.Keywords.XValidations) {
		return false
	}
	kept := newRuleSet(p.New)
	for i, estimate := range apiserver.EstimateRules(p.Old.Structural(), p.Old.Resource) {
		if estimate.MaxCost >= cost && !kept.has(p.Old.Keywords.XValidations[i]) {
			return true
		}
	}
	return false
}

func refusedForCost(err *field.Error, _, _ string) bool {
	return strings.Contains(err.Detail, "no further validation rules will be run")
}

// tryLargest sends the largest value that the old CRD accepts. It tries it with long strings
// and with any, and halves its lists and maps until one can be built.
func (p *proof) tryLargest() verdict {
	q := sequence{isBrief: true}
	if p.requests != anyWrite {
		q.updates = []update{anyChange}
	}
	for divisor := 1; divisor <= maxLargestSize; divisor *= 2 {
		for _, longStrings := range []bool{true, false} {
			size := largest{inputs: p.inputs, divisor: divisor, longStrings: longStrings}
			p.hurts = func(value *solver.Slot) solver.Formula {
				parts := []solver.Formula{size.of(value, pathBelow(nil, p.at), maxLargestBytes)}
				if prior := value.Prior(); prior != nil {
					parts = append(parts, prior.Is(schema.Present), size.of(prior, pathBelow(nil, p.at), maxLargestBytes))
				}
				return solver.And(parts...)
			}
			var isAccepted bool
			p.before.search(p.rules.newSearch(p.cache, nil), q, p.isHurt, func(writes candidate) bool {
				_, objections := p.confirm(q, writes)
				isAccepted = len(objections) == 0
				p.rules.useViolated(objections)
				return true
			})
			if p.witness != nil {
				return breaking
			} else if isAccepted {
				return safe
			}
		}
	}
	return undecided
}

// largest states that the values which a rule looks at are as large as their schemas allow.
type largest struct {
	inputs      [][]string
	divisor     int
	longStrings bool
}

// of is for a slot at a path, which may take up about so many bytes.
func (l largest) of(slot *solver.Slot, path []string, bytes int) solver.Formula {
	node := slot.Node
	if node.Undeclared || len(node.Keywords.Enum) > 0 {
		return solver.True
	}
	switch node.Kinds &^ schema.Null {
	case schema.String:
		if _, hasFormat := node.StringFormat(); l.longStrings && !hasFormat {
			return slot.SizeAtLeast(schema.String, min(int(ptr.Deref(node.Keywords.MaxLength, unboundedSize)), bytes))
		}
	case schema.Array:
		return l.filled(slot, schema.Array, node.Keywords.MaxItems, path, bytes)
	case schema.Object:
		if node.Rest != nil && !node.Rest.Undeclared {
			return l.filled(slot, schema.Object, node.Keywords.MaxProperties, path, bytes)
		}
		return l.withFields(slot, path, bytes)
	}
	return solver.True
}

func (l largest) filled(container *solver.Slot, kind schema.Kinds, limit *int64, path []string, bytes int) solver.Formula {
	size := max(1, min(int(ptr.Deref(limit, unboundedSize)), maxLargestSize, bytes/minElementBytes)/l.divisor)
	below := append(slices.Clip(path), celexpr.AnyElement)
	return solver.And(container.SizeAtLeast(kind, size), solver.Every(container, func(element *solver.Slot) solver.Formula {
		return l.of(element, below, max(bytes/size-minElementBytes, 0))
	}))
}

func (l largest) withFields(object *solver.Slot, path []string, bytes int) solver.Formula {
	pathTo := func(name string) []string { return append(slices.Clip(path), name) }
	names := slices.DeleteFunc(slices.Clone(object.Node.FieldNames()), func(name string) bool {
		return object.Node.Fields[name].Undeclared || !shareInput(l.inputs, [][]string{pathTo(name)})
	})
	var parts []solver.Formula
	for _, name := range names {
		value := object.Field(name)
		parts = append(parts, value.Is(schema.NonNull), l.of(value, pathTo(name), bytes/len(names)))
	}
	return solver.And(parts...)
}
