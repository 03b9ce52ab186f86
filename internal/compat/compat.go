// Package compat asks whether a new CRD keeps all that the old one accepted,
// and if it does not, which object shows that.
//
// Each change that schemadiff finds becomes a proof obligation: a formula for
// the values that the change would hurt. A search among the objects of the old
// schema either rules them out or builds one, and Kubernetes' own code has to
// confirm that object before it counts as a witness.
package compat

import (
	"maps"
	"reflect"
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/schemadiff"
)

// Compare returns the differences in the versions that the new CRD serves.
// webhook says that a conversion webhook is configured outside the documents.
func Compare(server *apiserver.Server, before, after *crd.CRD, webhook bool) (differences []Difference) {
	cache := &solver.Cache{}
	var done []*comparison
	for _, next := range after.Versions() {
		previous, existed := before.Version(next.Name)
		switch {
		case !next.Served:
		case !existed:
			differences = append(differences, lostInStorage(newSide(server, after, next, webhook))...)
		case previous.Served:
			c := &comparison{before: newSide(server, before, previous, webhook), after: newSide(server, after, next, webhook), cache: cache}
			if same := slices.IndexFunc(done, c.isAlike); same >= 0 {
				c.adopt(done[same])
			} else {
				c.compareSchemas()
				done = append(done, &comparison{before: c.before, after: c.after, found: slices.Clone(c.found)})
			}
			c.compareSubresources()
			c.compareStorage()
			differences = append(differences, c.found...)
		}
	}
	return differences
}

// Specimen returns a small object that a version of a CRD accepts, or nil if none can be built.
func Specimen(server *apiserver.Server, c *crd.CRD, version crd.Version) (object apiserver.Object) {
	own := newSide(server, c, version, true)
	own.search(&solver.Cache{}, creating, func(*solver.Slot) solver.Formula { return solver.True }, func(found candidate) bool {
		accepted := func() bool { return own.endpoint.Create(found.object).Accepted() }
		if accepted() {
			found.shrink(accepted)
			object = found.object
		}
		return object != nil
	})
	return object
}

// comparison is the work on one version that both CRDs serve.
type comparison struct {
	before, after *side
	cache         *solver.Cache
	found         []Difference

	// defaulted are the new fields that have a default, and retyped the values that have another type in CEL.
	defaulted, retyped descendants
	// newResources are the objects that break because they became embedded resources.
	newResources map[*pair]bool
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
		if object = maps.Clone(object); object != nil {
			object["apiVersion"] = c.before.apiVersion()
		}
		return object
	}
	for _, d := range same.found {
		d.Version = c.after.version.Name
		d.Path, d.OldPath = rebase(d.Path, same.after, c.after), rebase(d.OldPath, same.before, c.before)
		if d.Witness != nil {
			d.Witness = new(*d.Witness)
			d.Witness.Object, d.Witness.Update = relabel(d.Witness.Object), relabel(d.Witness.Update)
		}
		c.found = append(c.found, d)
	}
}

func (c *comparison) compareSchemas() {
	if c.before.crd.KeepsUnknownFields() == c.after.crd.KeepsUnknownFields() && reflect.DeepEqual(c.before.version.Schema, c.after.version.Schema) {
		return
	}
	c.defaulted, c.retyped, c.newResources = descendants{}, descendants{}, map[*pair]bool{}
	root := c.root()
	schemadiff.Walk(root, c.judgePair)
	c.comparePruning(root)
}

func (c *comparison) root() *pair {
	return pairOf(c.before, c.after)
}

func pairOf(before, after *side) *pair {
	return schemadiff.Root(before.root(), after.root(), before.version.SchemaPath(), after.version.SchemaPath())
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
func (c *comparison) add(d Difference) {
	if d.Version = c.after.version.Name; c.after.crd.Has(d.Path) || !c.before.crd.Has(d.OldPath) {
		d.OldPath = nil
	}
	c.found = append(c.found, d)
}
