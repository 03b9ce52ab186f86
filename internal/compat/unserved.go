package compat

import (
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
)

// compareUnservedVersions judges the schemas that no client writes through. The server still prunes and
// defaults the objects that are stored in such a version by its schema, and does so before it calls a webhook.
func (u *upgrade) compareUnservedVersions() {
	for i := range u.changes {
		change := &u.changes[i]
		if u.comparisonOf(change.ID.Version) != nil || !u.mayCutStoredObjects(change) {
			continue
		}
		id := change.ID
		isReported := slices.ContainsFunc(u.found, func(d Difference) bool {
			return d.Kind < ChangeUndecided && altersValues(d) && (id.Path.Within(d.Field) || d.Field.Within(id.Path))
		})
		if isReported {
			continue
		}
		d := Difference{
			Kind: UnservedVersionCut, Version: id.Version, Field: id.Path, Path: change.NewPath, Cause: change, AlwaysCounts: true,
			Edit:    Edit{Keyword: id.Keyword, Change: change.Op},
			Message: fmt.Sprintf("%s in any objects that are stored as %s", describeCut(change), id.Version),
		}
		if change.Op == finding.Removed {
			d.OldPath = change.OldPath
		}
		if u.isKnownToStore(change.OldVersion) {
			d.Kind = StorageChangesObjects
		}
		u.found = append(u.found, d)
	}
}

// altersValues reports whether a difference is about what objects read back as.
func altersValues(d Difference) bool {
	return slices.Contains([]Kind{FieldRemoved, UnknownFieldsPruned, TypeChanged, DefaultChanged, NullableChanged, StorageChangesObjects}, d.Kind)
}

func (u *upgrade) isKnownToStore(old crd.Version) bool {
	return old.Storage || slices.Contains(u.before.StoredVersions, old.Name)
}

// cutsStoredValue reports whether objects may be stored in a change's version, and the server now reads them otherwise.
func (u *upgrade) cutsStoredValue(change *crddiff.Change) bool {
	mayBeStored := u.isKnownToStore(change.OldVersion) || len(u.before.StoredVersions) == 0
	return change.At != nil && mayBeStored && !u.after.Hides(change.NewPath) && describeCut(change) != ""
}

// mayCutStoredObjects is cutsStoredValue where a client can tell, and no comparison of its version has judged that.
func (u *upgrade) mayCutStoredObjects(change *crddiff.Change) bool {
	isUnjudged := func(reader string) bool {
		// A comparison follows its objects into every version that is known to store them.
		c := u.comparisonOf(reader)
		return c == nil || c.before.storage() == nil || !u.isKnownToStore(change.OldVersion)
	}
	return u.cutsStoredValue(change) && (u.webhook || u.after.MayHaveWebhook() || slices.ContainsFunc(u.readersOf(change), isUnjudged))
}

// readersOf returns the served versions that have the value which a change is about.
func (u *upgrade) readersOf(change *crddiff.Change) (names []string) {
	for _, version := range u.after.Versions() {
		if version.Served && !isDropped(change.At.In(version.Root())) {
			names = append(names, version.Name)
		}
	}
	return names
}

// describeCut says what a change does to a stored value when that is read. It is empty if that is nothing.
func describeCut(change *crddiff.Change) string {
	p := change.At
	switch constraintOf(change.ID).Keyword {
	case "":
		if p.Parent != nil && !isDropped(p.Old) && p.New == nil && !p.Parent.New.Metadata {
			return "is lost"
		}
	case keptKeys:
		if losesKeys(p) {
			return "loses its undeclared keys"
		}
	case "default":
		if usesDefault(p) && changesDefault(asDeclared(p)) {
			return describeDefaults(p.Old.FullDefault(), p.New.FullDefault())
		}
	case "nullable":
		if change.Op == finding.Removed && p.Step != finding.ToItems && p.Parent != nil {
			return "loses a null"
		}
	}
	return ""
}
