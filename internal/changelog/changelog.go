// Package changelog says in words what changed in a CRD's API, whether or not it breaks anything.
package changelog

import (
	"fmt"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// Compare lists the changes between two documents of a CRD, either of which may be nil. None is marked as breaking yet.
// A document that cannot be decoded gives no list; the rules report it.
func Compare(before, after *manifest.Document) []finding.APIChange {
	var l lister
	var beforeErr, afterErr error
	if before != nil {
		l.old, beforeErr = crd.Load(before)
	}
	if after != nil {
		l.new, afterErr = crd.Load(after)
	}
	switch {
	case beforeErr != nil || afterErr != nil:
		return nil
	case before == nil:
		return []finding.APIChange{newKind(l.new)}
	case after == nil:
		return []finding.APIChange{{CRD: before.Name, Kind: l.old.Spec.Names.Kind, Change: finding.Removed, Message: "the kind is removed"}}
	}
	l.compareNames()
	l.compareVersions()
	return l.changes
}

// lister collects the changes of one CRD.
type lister struct {
	old, new *crd.CRD
	changes  []finding.APIChange
}

func (l *lister) add(change finding.APIChange) {
	change.CRD, change.Kind = l.new.Doc.DeclaredName(), l.new.Spec.Names.Kind
	l.changes = append(l.changes, change)
}

// isKnown reports whether both documents spell out a path, so that no template can explain a difference there.
func (l *lister) isKnown(oldPath, newPath manifest.Path) bool {
	return !l.old.Hides(oldPath) && !l.new.Hides(newPath)
}

func newKind(c *crd.CRD) finding.APIChange {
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
	return finding.APIChange{CRD: c.Doc.Name, Kind: c.Spec.Names.Kind, Change: finding.Added, Message: message}
}
