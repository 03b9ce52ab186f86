package finding

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Change is what became of a keyword, a field, a version or a CRD.
type Change string

// The changes.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
)

// Origin is a difference between the two sides of a CRD, in the terms by which a generator's input is searched for it.
type Origin struct {
	Group, Version, Kind string
	// Field is a field of the resource as findings print it. It is empty or "." for the whole version.
	Field string
	// Keyword is a schema's keyword, or a key of the CRD outside the schemas, such as served.
	// It is empty if the field itself was added or removed.
	Keyword string
	Change  Change
	// Item tells which of a keyword's several items changed: a CEL rule's text, or a subresource's or column's name.
	Item string
}

// Source is the edit behind a generated CRD: a Go marker or field, or a line of go.mod.
type Source struct {
	Location
	// Deleted says that the line is the old side's. Parent is then the nearest declaration that the new side still has, if any.
	Deleted bool
	Parent  Location
	// Declaration names what the line belongs to, such as WidgetSpec.Size, and so tells equal lines of a file apart.
	Declaration string
	// Upgrade is set for a line of go.mod.
	Upgrade *Upgrade
}

// Upgrade is a change to the version of a Go module.
type Upgrade struct {
	Module, From, To string
}

// Cause returns a string that is equal for findings with one cause. It holds no line number, so it outlasts edits nearby.
func (f *Finding) Cause() string {
	parts := []any{f.Rule, f.Message, f.Preexisting}
	switch {
	case f.CausedBy != nil:
		return f.CausedBy.Cause
	case f.Object != nil:
		// The message names the object, and many objects share a cause.
		parts = []any{f.Rule, f.Preexisting, f.CRD, f.Version, f.Path}
	case f.Source != nil:
		parts = []any{f.Source.File, f.Source.Deleted, f.Source.Declaration, strings.TrimSpace(f.Source.Text)}
	case f.Change != "" && f.Version != "":
		// A shared type repeats one change under many paths and CRDs, and all those paths end alike.
		parts = append(parts, f.Keyword, f.Change, lastField(f.Path))
		if len(f.Origins) > 0 {
			parts = append(parts, f.Origins[0].Item)
		}
	default:
		parts = append(parts, f.CRD, f.Path)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", parts)))
}

// lastField returns a path from its last field's name on, such as ports[*] or labels.*.
func lastField(path string) string {
	named := strings.TrimRight(path, ".*[]")
	return path[strings.LastIndex(named, ".")+1:]
}
