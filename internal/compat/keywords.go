package compat

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

var kindOfKeyword = map[string]Kind{
	"enum": EnumNarrowed, "pattern": PatternNarrowed, "format": FormatNarrowed, listType: DuplicatesRefused,
}

// compareKeywords judges each keyword that changed against the whole old node. It reports whether duplicates are now refused.
func (c *comparison) compareKeywords(p *position) (refusesDuplicates bool) {
	after := p.countingNewDefaults()
	var changed []constraints.Keyword
	for _, keyword := range constraints.ValueKeywords {
		if setting := keyword.Setting(after); setting != "" && setting != keyword.Setting(p.before) {
			changed = append(changed, keyword)
		}
	}
	for _, keyword := range changed {
		s := p.keywordSuspicion(keyword, after)
		if len(changed) > 1 {
			s.tidy = func(value *solver.Slot) solver.Formula {
				var others []solver.Formula
				for _, other := range changed {
					if other.Name != keyword.Name {
						others = append(others, other.Of(after, value))
					}
				}
				return solver.And(others...)
			}
		}
		if d := c.judge(s); d != nil && d.Kind == EnumNarrowed {
			if lost := p.lostEnumValues(); len(lost) > 0 {
				d.OldPath = p.oldPath("enum", strconv.Itoa(lost[0]))
			}
		} else if d != nil && d.Kind == DuplicatesRefused {
			refusesDuplicates = true
		}
	}
	if format := p.after.Keywords.Format; format != p.before.Keywords.Format && p.after.IgnoresFormat() {
		c.note(FormatIgnored, p, "format", fmt.Sprintf("has the format %q, which the server does not enforce here", format))
	}
	return refusesDuplicates
}

func (p *position) keywordSuspicion(keyword constraints.Keyword, after *schema.Node) suspicion {
	kind, ok := kindOfKeyword[keyword.Name]
	if !ok {
		kind = BoundTightened
	}
	change := describeSetting(keyword, p.before, p.after)
	if keyword.Setting(after) != keyword.Setting(p.after) {
		change = fmt.Sprintf("new fields with defaults count towards %s %s", keyword.Name, keyword.Setting(p.after))
	}
	s := refusal(kind, p, p.changedSpelling(keyword.Name), "changes: "+change, func(value *solver.Slot) solver.Formula {
		return solver.And(p.isSpared(value), solver.Not(keyword.Of(after, value)))
	})
	s.message = func(example any) string { return fmt.Sprintf("no longer accepts %s: %s", describe(example), change) }
	switch kind {
	case PatternNarrowed:
		s.change, s.message = "has another pattern", func(example any) string { return "no longer accepts " + describe(example) }
	case EnumNarrowed:
		var lost []string
		for _, index := range p.lostEnumValues() {
			lost = append(lost, describe(p.before.Keywords.Enum[index]))
		}
		if lost != nil {
			s.message = func(any) string { return "no longer accepts " + list(lost) }
		}
	case DuplicatesRefused:
		s.refused = refusedAsDuplicate
		s.message = func(any) string { return "no longer accepts duplicates: " + change }
	}
	return s
}

// changedSpelling returns the keyword whose line changed, where two of them make up one constraint.
func (p *position) changedSpelling(keyword string) string {
	before, after := p.before.Keywords, p.after.Keywords
	switch {
	case keyword == "minimum" && after.ExclusiveMinimum && reflect.DeepEqual(before.Minimum, after.Minimum):
		return "exclusiveMinimum"
	case keyword == "maximum" && after.ExclusiveMaximum && reflect.DeepEqual(before.Maximum, after.Maximum):
		return "exclusiveMaximum"
	case keyword == listType && p.before.ListType() == "map" && p.after.ListType() == "map":
		return listMapKeys
	}
	return keyword
}

// lostEnumValues returns the indexes of the old enum's values that the new one lacks.
func (p *position) lostEnumValues() (lost []int) {
	kept := p.after.Enum()
	for i, value := range p.before.Enum() {
		if value != nil && !slices.ContainsFunc(kept, func(other any) bool { return solver.SameValue(value, other) }) {
			lost = append(lost, i)
		}
	}
	return lost
}

// countingNewDefaults returns the new node with its limits on keys in the terms
// of old objects, to which the server adds the new fields that have defaults.
func (p *position) countingNewDefaults() *schema.Node {
	if !p.gainsDefaults() {
		return p.after
	}
	keywords := *p.after.Keywords
	for name, field := range p.after.Fields {
		for _, limit := range []**int64{&keywords.MinProperties, &keywords.MaxProperties} {
			if *limit != nil && field.IsAlwaysThere() && p.before.Field(name) == nil {
				*limit = new(**limit - 1)
			}
		}
	}
	return &schema.Node{Keywords: &keywords, Kinds: p.after.Kinds, Fields: p.after.Fields, Rest: p.after.Rest, Items: p.after.Items}
}

// isSpared holds for the values that reach a constraint as they are: those not
// already hurt by another type, a removed field or a new default, which have their own findings.
func (p *position) isSpared(value *solver.Slot) solver.Formula {
	parts := []solver.Formula{value.Is(p.kinds())}
	for _, name := range p.before.FieldNames() {
		before, after := p.before.Fields[name], p.after.Field(name)
		switch {
		case before.HasDefault() || slices.Contains(p.before.Keywords.Required, name):
		case after == nil && !p.after.Metadata:
			parts = append(parts, value.Field(name).Is(schema.Absent))
		case p.after.Fields[name] != nil && after.IsAlwaysThere():
			parts = append(parts, value.If(schema.Object, value.Field(name).Is(schema.Present)))
		}
	}
	return solver.And(parts...)
}
