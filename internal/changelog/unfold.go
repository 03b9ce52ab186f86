package changelog

import (
	"slices"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

// fieldsBrought returns the fields within what a change adds, if that is a field or a version.
func fieldsBrought(change crddiff.Change, after *crd.CRD) []finding.NewField {
	switch {
	case change.ID.Keyword != "" || change.Op != finding.Added:
		return nil
	case change.At != nil:
		return fieldsWithin(change.At.New, change.ID.Path)
	}
	version, _ := after.Version(change.ID.Version)
	return fieldsWithin(version.Root(), finding.Root)
}

// fieldsWithin lists the declared fields below a node, each before its own.
func fieldsWithin(node *schema.Node, path finding.Path) (fields []finding.NewField) {
	if node == nil || node.Undeclared {
		return nil
	}
	for _, name := range node.FieldNames() {
		field := node.Fields[name]
		if field.Undeclared || node.Resource && slices.Contains(schema.TypeFields, name) {
			continue
		}
		fields = append(fields, finding.NewField{Path: path.Field(name), Message: describeNew(node, field, name)})
		fields = append(fields, fieldsWithin(field, path.Field(name))...)
	}
	fields = append(fields, fieldsWithin(node.Items, path.Join(finding.PathStep{Kind: finding.ToItems}))...)
	return append(fields, fieldsWithin(node.Rest, path.Join(finding.PathStep{Kind: finding.ToValues}))...)
}
