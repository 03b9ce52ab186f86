package compat

import (
	"maps"
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// comparison is the work on one version that both CRDs serve.
type comparison struct {
	before, after *side
	cache         *solver.Cache
	found         []*record

	// defaulted are the new fields that have a default, and retyped the values that have another type in CEL.
	defaulted, retyped descendants
	// restored are the values that come back from storage otherwise than they did, or than they are sent.
	restored descendants
	// newResources are the objects that break because they became embedded resources.
	newResources map[*pair]bool
	// added are the new rules that hurt no object on their own, but add to the cost of a request.
	added []expense
	tried []tried
	// rematched are the values with rules in the items of lists that have other keys.
	rematched []*pair
	// proved are the places, without a version, of the obligations that were shown to hurt no object.
	proved map[finding.ChangeID]bool
	// scope, if set, limits a comparison that serves only for a warning to some paths, and spares it the costs of rules.
	scope func(finding.Path) bool
	// focus is that of Judge. Unlike scope it leaves the walk whole, since a change elsewhere can alter what a path means.
	focus []finding.Path
}

// isInFocus reports whether a difference at a pair is asked for.
func (c *comparison) isInFocus(p *pair) bool {
	return c.focus == nil || touching(c.focus)(p.FieldPath())
}

func newComparison(before, after *side, cache *solver.Cache) *comparison {
	return &comparison{
		before: before, after: after, cache: cache,
		defaulted: descendants{}, retyped: descendants{}, restored: descendants{}, newResources: map[*pair]bool{}, proved: map[finding.ChangeID]bool{},
	}
}

// twin returns a comparison of other sides that stands in for this one, so that its proofs count here.
func (c *comparison) twin(before, after *side) *comparison {
	twin := newComparison(before, after, c.cache)
	twin.proved, twin.focus = c.proved, c.focus
	return twin
}

// isAlike reports whether two versions change in the same way, as those with a shared schema do.
func (c *comparison) isAlike(other *comparison) bool {
	return c.before.isAlike(other.before) && c.after.isAlike(other.after)
}

// adopt takes over the differences of a version that is alike.
func (c *comparison) adopt(same *comparison) {
	rebase := func(path manifest.Path, from, to *side) manifest.Path {
		if root := from.version.SchemaPath(); crd.Within(path, root) {
			return crd.Join(to.version.SchemaPath(), path[len(root):]...)
		}
		return path
	}
	relabel := func(object apiserver.Object) apiserver.Object {
		object = maps.Clone(object)
		if object != nil {
			object["apiVersion"] = c.before.apiVersion()
		}
		return object
	}
	maps.Copy(c.proved, same.proved)
	for _, r := range same.found {
		d := r.Difference
		d.Version = c.after.version.Name
		d.Path, d.OldPath = rebase(d.Path, same.after, c.after), rebase(d.OldPath, same.before, c.before)
		if d.Witness != nil {
			d.Witness = new(*d.Witness)
			d.Witness.Object, d.Witness.Update = relabel(d.Witness.Object), relabel(d.Witness.Update)
			d.Witness.History = slices.Clone(d.Witness.History)
			for i, object := range d.Witness.History {
				d.Witness.History[i] = relabel(object)
			}
		}
		c.found = append(c.found, &record{Difference: d})
	}
}

func (c *comparison) judgeSchemas() {
	if c.before.hasSchemaOf(c.after) && (!c.changesStorage() || c.before.storage().hasSchemaOf(c.after.storage())) {
		return
	}
	root := c.root()
	crddiff.Walk(root, func(p *pair, descend func()) {
		if c.scope == nil || c.scope(p.FieldPath()) {
			c.judgePair(p, descend)
		}
	})
	c.judgeRematchedRules()
	c.comparePruning(root)
	c.judgeBudget(root)
}

func (c *comparison) root() *pair {
	return pairOf(c.before, c.after)
}

func pairOf(before, after *side) *pair {
	return crddiff.Root(before.root(), after.root(), before.schemaPath(), after.schemaPath())
}

// note records a difference that needs no object.
func (c *comparison) note(kind Kind, p *pair, keyword, message string) {
	path, oldPath := p.NewPath(keyword), p.OldPath(keyword)
	if !c.isUnreadable(oldPath, path) {
		edit := fieldAdded
		if kind != NewFieldDefaulted {
			edit = keywordEdit(p, keyword)
		}
		c.add(Difference{Kind: kind, Edit: edit, Field: p.FieldPath(), Path: path, OldPath: oldPath, Message: message})
	}
}

// add keeps the old path only for a removal.
func (c *comparison) add(d Difference) *record {
	d.Version = c.after.version.Name
	if c.after.crd.Has(d.Path) || !c.before.crd.Has(d.OldPath) {
		d.OldPath = nil
	}
	r := &record{Difference: d}
	c.found = append(c.found, r)
	return r
}
