package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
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
	root := c.root()
	root.after, root.newRoot = after.root(), after.version.SchemaPath()
	storageWalk{c, after.version.Name}.visit(root, c.after.root(), before.root())
}

// storageWalk's positions pair the version's old schema with the new storage schema.
type storageWalk struct {
	*comparison
	name string
}

// visit also takes the version's new schema and the old storage schema for the position.
func (w storageWalk) visit(p *position, own, stored *schema.Node) {
	switch {
	case p.before == nil || own == nil || stored == nil || p.parent != nil && p.parent.before.Metadata:
		return
	case p.after == nil:
		s := loss(StorageChangesObjects, p, fmt.Sprintf("is lost, since the storage version %s lacks it and nothing converts", w.name))
		if p.step == toRest {
			s.field, s.change = p.parent, fmt.Sprintf("loses the keys that the storage version %s does not declare", w.name)
		}
		if !p.parent.before.LeftOpen || p.step != toRest {
			s.oldPath = nil
			w.judge(s)
		}
		return
	case p.before.Undeclared && p.after.Undeclared:
		return
	}
	w.compareDefault(p, own, stored)
	w.compareNull(p, own, stored)
	for _, name := range p.before.FieldNames() {
		w.visit(p.child(name), own.Field(name), stored.Field(name))
	}
	if p.before.Undeclared && p.parent != nil && p.parent.before.Undeclared {
		return
	}
	w.visit(p.rest(), own.Rest, stored.Rest)
	w.visit(p.storedItems(), own.Items, stored.Items)
}

// storedItems is items for a storage version, which keeps them even where it expects no list, and prunes all that is in them.
func (p *position) storedItems() *position {
	items := p.items()
	items.after = cmp.Or(items.after, schema.Nothing)
	return items
}

func (w storageWalk) compareNull(p *position, own, stored *schema.Node) {
	if p.parent == nil || p.step == toItem || !p.before.Keywords.Nullable || !p.keepsNull(own) || !p.keepsNull(stored) || p.keepsNull(p.after) {
		return
	}
	change := fmt.Sprintf("loses a null, since it is not nullable in the storage version %s", w.name)
	s := refusal(StorageChangesObjects, p, "nullable", change, func(value *solver.Slot) solver.Formula { return value.Is(schema.Null) })
	s.oldPath, s.refused, s.effects = nil, nil, anyAlteration
	w.judge(s)
}

// compareDefault matters only where the version has no default of its own, which would come first.
func (w storageWalk) compareDefault(p *position, own, stored *schema.Node) {
	if p.parent == nil || p.step != toField || p.before.HasDefault() || own.HasDefault() || solver.SameValue(stored.FullDefault(), p.after.FullDefault()) {
		return
	}
	s := p.whenOmitted(StorageChangesObjects, "default", fmt.Sprintf("%s, through the storage version %s", describeDefaults(stored, p.after), w.name))
	s.oldPath, s.refused = nil, nil
	w.judge(s)
}

// lostInStorage warns of the fields of a new version that the storage version would prune.
func lostInStorage(added *side) []Difference {
	storage := added.storage()
	if storage == nil || storage == added || len(added.crd.Gaps) > 0 {
		return nil
	}
	lost := (&position{before: added.root(), after: storage.root()}).prunedBelow()
	if len(lost) == 0 {
		return nil
	}
	return []Difference{{
		Kind: StoragePrunesNewVersion, Version: added.version.Name, Path: added.version.Path("name"),
		Message: fmt.Sprintf("version %s has fields that the storage version %s lacks: %s", added.version.Name, storage.version.Name, list(lost)),
	}}
}

// prunedBelow returns the declared fields that the position's second schema does not keep.
func (p *position) prunedBelow() (fields []string) {
	if p.before == nil || p.before.Undeclared || p.before.Metadata {
		return nil
	}
	if p.after == nil {
		return []string{p.field()}
	}
	for _, name := range p.before.FieldNames() {
		fields = append(fields, p.child(name).prunedBelow()...)
	}
	return slices.Concat(fields, p.rest().prunedBelow(), p.storedItems().prunedBelow())
}

// storageEvensOut reports whether a default that only one side has makes no difference, because on the other the
// storage version fills in the same. That happens after validation, so nothing may depend on the field being there.
func (c *comparison) storageEvensOut(p *position) bool {
	own, lacking := p.before, c.after
	if !own.HasDefault() {
		own, lacking = p.after, c.before
	}
	storage, parent := lacking.storage(), p.parent.after.Keywords
	if storage == nil || p.before.HasDefault() == p.after.HasDefault() || p.step != toField ||
		slices.Contains(parent.Required, p.name) || parent.MinProperties != nil || parent.MaxProperties != nil || p.parent.hasCrossFieldChecks() {
		return false
	}
	stored := p.nodeIn(storage.root())
	return stored != nil && solver.SameValue(stored.FullDefault(), own.FullDefault())
}

// hasCrossFieldChecks reports whether the new schema has a rule, a combinator or list keys here or above.
func (p *position) hasCrossFieldChecks() bool {
	if p == nil {
		return false
	}
	node := p.after
	return len(node.Keywords.XValidations)+len(node.Keywords.XListMapKeys)+len(node.Branches()) > 0 ||
		p.parent.hasCrossFieldChecks()
}
