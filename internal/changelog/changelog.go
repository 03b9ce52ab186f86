// Package changelog says in words what changed in a CRD's API, whether or not it breaks anything.
package changelog

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// Compare words the changes between two documents of a CRD, either of which may be nil. None is marked as breaking yet.
// A document that cannot be decoded gives no list; the rules report it.
// With unfold, each new field, version or kind lists the fields within it.
func Compare(oldDoc, newDoc *manifest.Document, unfold bool) []finding.APIChange {
	var before, after *crd.CRD
	var beforeErr, afterErr error
	if oldDoc != nil {
		before, beforeErr = crd.Load(oldDoc)
	}
	if newDoc != nil {
		after, afterErr = crd.Load(newDoc)
	}
	switch {
	case beforeErr != nil || afterErr != nil:
		return nil
	case before == nil:
		return []finding.APIChange{newKind(after, unfold)}
	case after == nil:
		return []finding.APIChange{{CRD: oldDoc.Name, Kind: before.Spec.Names.Kind, Change: finding.Removed, Message: "the kind is removed"}}
	}
	var entries []finding.APIChange
	for _, items := range byKeyword(crddiff.Compare(before, after)) {
		id := items[0].ID
		entry := finding.APIChange{ID: id, CRD: newDoc.DeclaredName(), Kind: after.Spec.Names.Kind, Version: id.Version, Keyword: id.Keyword}
		if items[0].At == nil {
			entry.Change, entry.Message = describeSetting(items, after)
		} else {
			entry.Path = id.Path
			entry.Change, entry.Message = describeInSchema(items)
		}
		if entry.Message != "" && isServed(items[0]) && isSpeltOut(items[0], before, after) {
			if unfold {
				entry.Fields = fieldsBrought(items[0], after)
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// byKeyword groups the changes to the items of one keyword, which are adjacent.
func byKeyword(changes []crddiff.Change) (groups [][]crddiff.Change) {
	for i, change := range changes {
		if i == 0 || keyOfChange("", change.ID) != keyOfChange("", changes[i-1].ID) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], change)
	}
	return groups
}

// isServed is false for a change within a version that clients cannot use on both sides.
func isServed(change crddiff.Change) bool {
	isWithinVersion := !change.ID.Path.IsZero() || slices.Contains(endpointKeywords, change.ID.Keyword)
	return !isWithinVersion || change.OldVersion.Served && change.NewVersion.Served
}

// isSpeltOut is false for a change that a template may explain. It suffices that a whole field or version is known to be missing on one side.
func isSpeltOut(change crddiff.Change, before, after *crd.CRD) bool {
	switch keyword := change.ID.Keyword; {
	case keyword == "" && change.Op == finding.Removed:
		return !after.Hides(change.NewPath)
	case keyword == "":
		return change.At == nil || !before.Hides(change.OldPath)
	case slices.Contains(switchKeywords, keyword):
		return true
	}
	return !before.Hides(change.OldPath) && !after.Hides(change.NewPath)
}

func newKind(c *crd.CRD, unfold bool) finding.APIChange {
	var served []string
	var description string
	for _, version := range c.Versions() {
		if version.Served {
			served = append(served, version.Name)
		}
		if version.Storage && version.Schema != nil {
			description = version.Schema.Description
		}
	}
	traits := strings.Join(append([]string{choose(c.Spec.Scope == apiextensions.ClusterScoped, "cluster-scoped", "namespaced")}, served...), ", ")
	message := withDescription(fmt.Sprintf("the kind is new (%s)", traits), description)
	entry := finding.APIChange{CRD: c.Doc.Name, Kind: c.Spec.Names.Kind, Change: finding.Added, Message: message}
	if stored, exists := c.Storage(); exists && unfold {
		entry.Fields = fieldsWithin(stored.Root(), finding.Root)
	}
	return entry
}
