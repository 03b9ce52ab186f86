package compat

import (
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// Kind is a sort of difference. Each is the name of the rule that reports it.
type Kind string

// The breaks.
const (
	FieldRemoved            Kind = "field-removed"
	UnknownFieldsPruned     Kind = "unknown-fields-pruned"
	KeptFieldRestricted     Kind = "kept-field-restricted"
	TypeChanged             Kind = "type-changed"
	RequiredAdded           Kind = "required-added"
	EnumNarrowed            Kind = "enum-narrowed"
	BoundTightened          Kind = "bound-tightened"
	PatternNarrowed         Kind = "pattern-narrowed"
	FormatNarrowed          Kind = "format-narrowed"
	NullableChanged         Kind = "nullable-changed"
	DefaultChanged          Kind = "default-changed"
	DuplicatesRefused       Kind = "duplicates-refused"
	EmbeddedResourceAdded   Kind = "embedded-resource-added"
	CombinatorNarrowed      Kind = "combinator-narrowed"
	CELRuleTightened        Kind = "cel-rule-tightened"
	TransitionRuleTightened Kind = "transition-rule-tightened"
	SubresourceAdded        Kind = "subresource-added"
	StorageChangesObjects   Kind = "storage-changes-objects"
	MergeStrategyChanged    Kind = "merge-strategy-changed"
	ChangeUndecided         Kind = "change-undecided"
)

// The differences that break nobody, but are worth knowing of.
const (
	RequiredWithDefault     Kind = "required-with-default"
	NewFieldDefaulted       Kind = "new-field-defaulted"
	FormatIgnored           Kind = "format-ignored"
	StoragePrunesNewVersion Kind = "storage-prunes-new-version"
)

// Difference is one way in which the new CRD treats the objects of a version differently.
type Difference struct {
	Kind    Kind
	Version string
	// Field is the custom resource's field, such as .spec.ports[*].name.
	Field string
	// Path is the keyword in the new document, which lacks it after a removal.
	// OldPath is set if something was removed, and says where it stood.
	Path, OldPath manifest.Path
	// Message reads on from Field.
	Message string
	// Witness is nil if no object is needed or none could be built.
	Witness *finding.Witness
}
