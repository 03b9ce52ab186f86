package rules

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/schema"
)

type props = apiextensions.JSONSchemaProps

// newField is a field that the old side's version lacks, or the items or values of one.
type newField struct {
	*props
	version *crd.Version
	path    finding.Path
	// name is empty for the items of a list and the values of a map.
	name string
}

// reviewNewFields runs the rules that have a review. All fields of a new version are new, since they can still change there.
func (s *subject) reviewNewFields() []finding.Diagnostic {
	r := reviewer{subject: s}
	for _, rule := range all {
		if rule.review != nil && (s.Conventions || rule.Category != finding.Convention) {
			r.rules = append(r.rules, rule)
		}
	}
	for _, version := range s.new.Versions() {
		if !version.Served || version.Schema == nil {
			continue
		}
		var earlier *props
		r.oldRoot, r.newRoot = nil, version.SchemaPath()
		if s.old != nil {
			old, existed := s.old.Version(version.Name)
			if existed {
				earlier, r.oldRoot = old.Schema, old.SchemaPath()
			} else if slices.ContainsFunc(versionNamePaths(s.old.CRD), s.old.Hides) {
				continue
			}
		}
		r.walk(newField{props: version.Schema, version: &version}, earlier, nil, nil)
	}
	return r.found
}

// reviewer walks one version after another beside its old side.
type reviewer struct {
	*subject
	rules []*Rule
	// oldRoot and newRoot are where the documents have the version's schema. oldRoot is nil for a new version.
	oldRoot, newRoot manifest.Path
	found            []finding.Diagnostic
}

// walk reviews what is new below a place. earlier is the old schema there, or nil. at leads to it from a schema's root, and steps from an object's.
func (r *reviewer) walk(place newField, earlier *props, at manifest.Path, steps []finding.PathStep) {
	visit := func(own, old *props, step finding.PathStep, keys ...string) {
		child := newField{props: own, version: place.version, name: step.Name}
		// Most fields are old, so only the new ones get paths of their own.
		at, steps := append(at, keys...), append(steps, step)
		if old == nil {
			child.path = finding.Root.Join(steps...)
			r.review(child, at)
		}
		r.walk(child, old, at, steps)
	}
	earlier = cmp.Or(earlier, &props{})
	isResource := len(steps) == 0 || place.XEmbeddedResource
	for _, name := range slices.Sorted(maps.Keys(place.Properties)) {
		if isResource && slices.Contains(schema.TypeFields, name) {
			continue
		}
		var old *props
		if known, existed := earlier.Properties[name]; existed {
			old = &known
		}
		visit(new(place.Properties[name]), old, finding.PathStep{Kind: finding.ToField, Name: name}, "properties", name)
	}
	if items := itemsOf(place.props); items != nil {
		visit(items, itemsOf(earlier), finding.PathStep{Kind: finding.ToItems}, "items")
	}
	if values := valuesOf(place.props); values != nil {
		visit(values, valuesOf(earlier), finding.PathStep{Kind: finding.ToValues}, "additionalProperties")
	}
}

func (r *reviewer) review(field newField, at manifest.Path) {
	for _, rule := range r.rules {
		message := rule.review(r.subject, field)
		// A template on the old side may have had the field.
		if message == "" || r.oldRoot != nil && r.old.Hides(crd.Join(r.oldRoot, at...)) {
			continue
		}
		p := &pass{subject: r.subject, rule: rule}
		p.report(draft{
			path: crd.Join(r.newRoot, at...), needs: newValue, version: field.version.Name, field: field.path, message: message,
			change: finding.ChangeID{Version: field.version.Name, Path: field.path, Item: rule.Name}, op: finding.Added,
		})
		for _, reported := range p.reports {
			reported.Reviews = rule.aspect
			r.found = append(r.found, reported.Diagnostic)
		}
	}
}

// itemsOf returns the schema of a list's items, or nil.
func itemsOf(list *props) *props {
	if list.Items == nil {
		return nil
	}
	return list.Items.Schema
}

// valuesOf returns the schema of a map's values, or nil.
func valuesOf(object *props) *props {
	if object.AdditionalProperties == nil {
		return nil
	}
	return object.AdditionalProperties.Schema
}
