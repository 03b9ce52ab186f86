package compat

import (
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/schema"
)

// visit compares the two schemas of a position, and all below it.
func (c *comparison) visit(p *position) {
	if p.before == p.after || p.before == schema.Nothing {
		return
	}
	if p.before.Undeclared && p.after.Undeclared {
		c.compareUndeclaredKeys(p)
		return
	}
	// Once values are refused for their type, what else is asked of them is no news.
	if !c.compareType(p) {
		c.compareNull(p)
	} else if p.before.Undeclared || !p.kinds().Has(schema.Container) {
		return
	}
	c.compareDefault(p)
	if celexpr.OwnSignature(p.before) != celexpr.OwnSignature(p.after) && !p.before.Undeclared {
		p.markRetyped()
	}

	if p.kinds().Has(schema.Object) {
		c.visitFields(p)
	}
	if p.kinds().Has(schema.Array) {
		c.visit(p.items())
	}

	// These come last, since what changed below can give an unchanged constraint another meaning.
	refusesDuplicates := c.compareKeywords(p)
	c.compareRequired(p)
	c.compareCombinators(p)
	c.compareRules(p)
	c.compareUnmodelled(p)
	c.compareWholeObjects(p)
	if !refusesDuplicates {
		c.compareMerging(p)
	}
}

func (c *comparison) visitFields(p *position) {
	becameResource := c.compareEmbedding(p)
	names := slices.Concat(p.before.FieldNames(), p.after.FieldNames())
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch field := p.child(name); {
		case becameResource && slices.Contains(schema.TypeFields, name):
		case field.after == nil || field.after == schema.Nothing:
			c.compareRemoved(field)
		case field.isNew():
			c.noteNewField(field)
		case p.before.Fields[name] == nil && field.before.Undeclared:
			c.visitKeptField(field)
		default:
			c.visit(field)
		}
	}
	if !p.before.LeftOpen || p.after.Rest != nil {
		c.compareUndeclaredKeys(p)
	}
	if rest := p.rest(); rest.before != nil && rest.after != nil && rest.after != schema.Nothing {
		c.visit(rest)
	}
}

// isNew reports whether old objects had no use for a field. Where a whole CRD
// keeps unknown fields, an object with declared ones is taken to consist of those.
func (p *position) isNew() bool {
	owner := p.parent.before
	return p.before == nil || p.before == schema.Nothing || owner.Fields[p.name] == nil && owner.LeftOpen && !owner.IsFreeForm()
}

func (c *comparison) noteNewField(p *position) {
	if !p.after.HasDefault() || c.before.crd.Hides(p.oldPath()) {
		return
	}
	for below := p; below.parent != nil; below = below.parent {
		below.parent.defaulted = append(below.parent.defaulted, below.name)
	}
	if !slices.Contains(p.parent.after.Keywords.Required, p.name) {
		c.note(NewFieldDefaulted, p, "default", fmt.Sprintf("is new and defaults to %s", describe(p.after.FullDefault())))
	}
}

// visitKeptField handles a key that could hold anything and now has a schema. That is one cause, however much the schema asks.
func (c *comparison) visitKeptField(p *position) {
	start := len(c.found)
	c.visit(p)
	below := c.found[start:]
	first := slices.IndexFunc(below, func(d Difference) bool { return d.Witness != nil || d.Kind == TypeChanged })
	if first < 0 {
		c.noteNewField(p)
		return
	}
	d := below[first]
	switch {
	case p.after.Kinds&schema.NonNull != schema.NonNull:
		d.Message = fmt.Sprintf("was kept whatever it held, and must now be of type %s", p.after.Kinds)
	case d.Kind == NullableChanged:
		d.Message = "was kept whatever it held, and now loses a null unless you add nullable: true"
	default:
		d.Message = "was kept whatever it held, and now has a schema"
	}
	d.Kind, d.Field, d.Path, d.OldPath = KeptFieldRestricted, p.field(), p.newPath(), nil
	c.found = append(c.found[:start], d)
}
