package compat

import (
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
	"github.com/crdgate/crdgate/internal/schemadiff"
)

func (s *side) findStorage() *side {
	version, ok := s.crd.Storage()
	switch {
	case !ok || s.converted:
		return nil
	case version.Name == s.version.Name:
		return s
	}
	return newSide(s.server, s.crd, version, false)
}

// compareStorage looks at what becomes of the version's objects in storage.
func (c *comparison) compareStorage() {
	before, after := c.before.storage(), c.after.storage()
	// What changes in a storage version that stays served is reported for that version.
	if before == nil || after == nil || before.version.Name == after.version.Name && before.version.Served && after.version.Served {
		return
	}
	schemadiff.Walk(pairOf(c.before, after), storageChange{c, before, after.version.Name}.judgePair)
}

// storageChange judges the pairs of a version's old schema and the new storage version's schema.
type storageChange struct {
	*comparison
	oldStorage *side
	// name is that of the new storage version.
	name string
}

func (w storageChange) judgePair(p *pair, descend func()) {
	own, stored := p.In(w.after.root()), p.In(w.oldStorage.root())
	switch {
	case p.Old == nil || own == nil || stored == nil || isOnlyNewlyDeclared(p) || p.Parent != nil && p.Parent.Old.Metadata:
		return
	case p.New == nil:
		s := lossObligation(StorageChangesObjects, p, fmt.Sprintf("is lost, since the storage version %s lacks it and nothing converts", w.name))
		if p.Step == schemadiff.ToRest {
			s.field, s.change = p.Parent, fmt.Sprintf("loses the keys that the storage version %s does not declare", w.name)
		}
		if !p.Parent.Old.LeftOpen || p.Step != schemadiff.ToRest {
			s.oldPath = nil
			w.judge(s)
		}
		return
	case p.Old.Undeclared && p.New.Undeclared:
		return
	}
	w.compareDefault(p, own, stored)
	w.compareNull(p, own, stored)
	if !p.Old.Undeclared || !p.Parent.Old.Undeclared {
		descend()
	}
}

func (w storageChange) compareNull(p *pair, own, stored *schema.Node) {
	if p.Parent == nil || p.Step == schemadiff.ToItems || !p.Old.Keywords.Nullable || !keepsNull(p, own) || !keepsNull(p, stored) || keepsNull(p, p.New) {
		return
	}
	change := fmt.Sprintf("loses a null, since it is not nullable in the storage version %s", w.name)
	s := refusalObligation(StorageChangesObjects, p, "nullable", change, func(value *solver.Slot) solver.Formula { return value.Is(schema.Null) })
	s.oldPath, s.refused, s.effects = nil, nil, anyAlteration
	w.judge(s)
}

// compareDefault matters only where the version has no default of its own, which would come first.
func (w storageChange) compareDefault(p *pair, own, stored *schema.Node) {
	if p.Parent == nil || p.Step != schemadiff.ToField || p.Old.HasDefault() || own.HasDefault() || solver.SameValue(stored.FullDefault(), p.New.FullDefault()) {
		return
	}
	s := omissionObligation(p, StorageChangesObjects, "default", fmt.Sprintf("%s, through the storage version %s", describeDefaults(stored, p.New), w.name))
	s.oldPath, s.refused = nil, nil
	w.judge(s)
}

// lostInStorage warns of the fields of a new version that the storage version would prune.
func lostInStorage(added *side) []Difference {
	storage := added.storage()
	if storage == nil || storage == added || !added.isComplete() {
		return nil
	}
	lost := prunedFields(pairOf(added, storage))
	if len(lost) == 0 {
		return nil
	}
	return []Difference{{
		Kind: StoragePrunesNewVersion, Edit: fieldAdded, Version: added.version.Name, Path: added.version.Path("name"),
		Message: fmt.Sprintf("version %s has fields that the storage version %s lacks: %s", added.version.Name, storage.version.Name, list(lost)),
	}}
}

// prunedFields returns the fields that the first schema of a pair declares and the second does not keep.
func prunedFields(root *pair) (fields []string) {
	schemadiff.Walk(root, func(p *pair, descend func()) {
		switch {
		case p.Old == nil || p.Old.Undeclared || p.Old.Metadata || isOnlyNewlyDeclared(p):
		case p.New == nil:
			fields = append(fields, p.FieldPath())
		default:
			descend()
		}
	})
	return fields
}

// storageFillsInSame reports whether a default that only one side has makes no difference, because on the other the
// storage version fills in the same. That happens after validation, so nothing may depend on the field being there.
func (c *comparison) storageFillsInSame(p *pair) bool {
	own, lacking := p.Old, c.after
	if !own.HasDefault() {
		own, lacking = p.New, c.before
	}
	storage, parent := lacking.storage(), p.Parent.New.Keywords
	if storage == nil || p.Old.HasDefault() == p.New.HasDefault() || p.Step != schemadiff.ToField ||
		slices.Contains(parent.Required, p.Name) || parent.MinProperties != nil || parent.MaxProperties != nil || hasCrossFieldChecks(p.Parent) {
		return false
	}
	return solver.SameValue(defaultIn(storage, p), own.FullDefault())
}

// defaultIn returns what a version fills in for a field, or nil. It fills in no key of a map.
func defaultIn(s *side, p *pair) any {
	if owner := p.Parent.In(s.root()); owner != nil && owner.Fields[p.Name] != nil {
		return owner.Fields[p.Name].FullDefault()
	}
	return nil
}

// hasCrossFieldChecks reports whether the new schema has a rule, a combinator or list keys here or above.
func hasCrossFieldChecks(p *pair) bool {
	if p == nil {
		return false
	}
	node := p.New
	return len(node.Keywords.XValidations)+len(node.Keywords.XListMapKeys)+len(node.Branches()) > 0 ||
		hasCrossFieldChecks(p.Parent)
}
