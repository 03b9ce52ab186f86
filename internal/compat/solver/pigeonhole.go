package solver

import "github.com/crdgate/crdgate/internal/schema"

// isLongList reports whether a list needs more items than the search builds, and something is demanded of them all.
func (s *Slot) isLongList() bool {
	if !s.present || s.kinds != schema.Array || len(s.universals) == 0 || s.Node.Items == nil {
		return false
	}
	least, _ := s.search.valuesOf(s, s.kinds, s.facts).sizes()
	return least > MaxElements
}

// pigeonholes returns what a long list's size implies for the parts of its items that have few values.
// That lets two items stand for all of them, however a rule says that they must differ.
func (s *Slot) pigeonholes() Formula {
	least, _ := s.search.valuesOf(s, s.kinds, s.facts).sizes()
	var lemmas []Formula
	var all []func(*Slot) *Slot
	combinations := 1
	for _, part := range scalarParts(s.Node.Items) {
		count := s.search.scratch().capacity(s, schema.Array, func(item *Slot) []*Slot { return []*Slot{part(item)} })
		if count > least {
			continue
		}
		all, combinations = append(all, part), min(combinations*count, least)
		if count < least {
			lemmas = append(lemmas, s.hasTwoAlike(part))
		} else {
			lemmas = append(lemmas, Or(s.hasTwoAlike(part), s.hasEachValue(part, count)))
		}
	}
	if len(all) > 1 && combinations < least {
		lemmas = append(lemmas, s.hasTwoAlike(all...))
	}
	return And(lemmas...)
}

// scalarParts returns the ways from an item to itself, if it is a scalar, and to its scalar fields.
func scalarParts(item *schema.Node) (parts []func(*Slot) *Slot) {
	if !item.Kinds.Has(schema.Container) {
		parts = append(parts, func(item *Slot) *Slot { return item })
	}
	for _, name := range item.FieldNames() {
		if item.Kinds == schema.Object && !item.Fields[name].Kinds.Has(schema.Container) {
			parts = append(parts, func(item *Slot) *Slot { return item.Field(name) })
		}
	}
	return parts
}

func (s *Slot) hasTwoAlike(parts ...func(*Slot) *Slot) Formula {
	return Some(s, func(a *Slot) Formula {
		return Some(s, func(b *Slot) Formula {
			alike := []Formula{Truth(a != b)}
			for _, part := range parts {
				alike = append(alike, Alike(part(a), part(b)))
			}
			return And(alike...)
		})
	})
}

// hasEachValue holds if the items differ in a part that has just count values. It says nothing unless those are an enum.
func (s *Slot) hasEachValue(part func(*Slot) *Slot, count int) Formula {
	sample := part(s.search.scratch().Root(s.Node.Items))
	values := sample.Node.Enum()
	if len(values) != count || count > maxDemandedElements || sample.CanBe(schema.Null) || sample.parent != nil && !s.Node.Items.Requires(sample.name) {
		return True
	}
	var each []Formula
	for _, value := range values {
		each = append(each, Some(s, func(item *Slot) Formula { return part(item).Among(value) }))
	}
	return And(each...)
}
