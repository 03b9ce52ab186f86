package crddiff

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// The keywords whose changes in a schema are not simply those of a value.
const (
	// Required has a change for each name, at the path of that field.
	Required = "required"
	// Validations has a change for each CEL rule, with its expression as the item.
	Validations = "x-kubernetes-validations"
	// PreserveUnknownFields is the CRD's own switch, which is a change at the root of each schema.
	PreserveUnknownFields = "preserveUnknownFields"
)

func (d *differ) compareSchemas() {
	before, after := d.oldVersion, d.newVersion
	keptAll, keepsAll := d.before.KeepsUnknownFields(), d.after.KeepsUnknownFields()
	flag := manifest.Path{"spec", PreserveUnknownFields}
	d.compareSwitch(Change{ID: finding.ChangeID{Path: finding.Root, Keyword: PreserveUnknownFields}, OldPath: flag, NewPath: flag}, keptAll, keepsAll)
	if !reflect.DeepEqual(before.Schema, after.Schema) {
		Walk(Root(before.Root(), after.Root(), before.SchemaPath(), after.SchemaPath()), d.comparePair)
	}
}

// comparePair makes one change of an added or removed node, whatever it holds.
func (d *differ) comparePair(p *Pair, descend func()) {
	if op := p.Op(); op != finding.Changed {
		d.add(Change{ID: finding.ChangeID{Path: p.FieldPath()}, Op: op, OldPath: p.OldPath(), NewPath: p.NewPath(), At: p})
		return
	}
	if !isDeclared(p.Old) {
		return
	}
	for _, own := range p.Keywords() {
		change := Change{
			ID: finding.ChangeID{Path: p.FieldPath(), Keyword: own.Keyword}, Op: own.Op,
			OldPath: p.OldPath(own.Keyword), NewPath: p.NewPath(own.Keyword), Old: own.Old, New: own.New, At: p,
		}
		switch own.Keyword {
		case Required:
			d.addEntries(change, p.Old.Keywords.Required, p.New.Keywords.Required, func(entry *Change, name string) {
				entry.ID.Path, entry.At = entry.ID.Path.Field(name), p.Field(name)
			})
		case Validations:
			d.compareRules(change, p.Old.Keywords.XValidations, p.New.Keywords.XValidations)
		default:
			d.add(change)
		}
	}
	descend()
}

// compareRules takes two rules for the same one if their expressions differ only in white space.
func (d *differ) compareRules(list Change, before, after apiextensions.ValidationRules) {
	oldRules, newRules := byExpression(before), byExpression(after)
	add := func(op finding.Op, index int, expression string, was, is any) {
		entry := list
		entry.ID.Item, entry.Op, entry.Entry, entry.Old, entry.New = expression, op, strconv.Itoa(index), was, is
		d.add(entry)
	}
	for i, rule := range before {
		if newRules[expressionOf(rule)] == nil {
			add(finding.Removed, i, rule.Rule, rule, nil)
		}
	}
	for i, rule := range after {
		switch earlier := oldRules[expressionOf(rule)]; {
		case earlier == nil:
			add(finding.Added, i, rule.Rule, nil, rule)
		case !slices.ContainsFunc(earlier, func(was apiextensions.ValidationRule) bool { return reflect.DeepEqual(was, rule) }):
			add(finding.Changed, i, rule.Rule, earlier[0], rule)
		}
	}
}

func byExpression(rules apiextensions.ValidationRules) map[string]apiextensions.ValidationRules {
	index := map[string]apiextensions.ValidationRules{}
	for _, rule := range rules {
		index[expressionOf(rule)] = append(index[expressionOf(rule)], rule)
	}
	return index
}

func expressionOf(rule apiextensions.ValidationRule) string {
	return strings.Join(strings.Fields(rule.Rule), " ")
}
