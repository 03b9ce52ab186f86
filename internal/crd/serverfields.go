package crd

import (
	"strconv"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/manifest"
)

// Harm grades what a committed server-side field does.
type Harm int

// The grades of harm.
const (
	// GeneratorStub is an empty placeholder that generators leave.
	GeneratorStub Harm = iota
	// Misleading is a value that the server ignores or replaces.
	Misleading
	// BreaksApply is a value that makes an apply fail or do damage.
	BreaksApply
)

// ServerField is a field of a document that belongs to a server.
type ServerField struct {
	Name string
	// Path is what to remove: the field, or its parent if that holds nothing else.
	Path manifest.Path
	// Own is the field itself.
	Own  manifest.Path
	Harm Harm
	// OnApply says what the field does when the file is applied.
	OnApply string
}

const (
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	ignored     = "the server ignores it, so it only misleads readers and clutters diffs"
)

var serverMetadata = []ServerField{
	{Name: "uid", Harm: BreaksApply, OnApply: `applying over an existing CRD fails with "field is immutable", and a first server-side apply with "uid mismatch"`},
	{Name: "resourceVersion", Harm: BreaksApply, OnApply: `every apply after the first fails with "the object has been modified"`},
	{Name: "managedFields", Harm: BreaksApply, OnApply: "server-side apply is refused, and client-side apply overwrites the cluster's record of who owns each field"},
	{Name: "ownerReferences", Harm: BreaksApply, OnApply: "the server keeps it, and where the owner does not exist the garbage collector may delete the CRD with all its objects"},
	{Name: "deletionTimestamp", Harm: BreaksApply, OnApply: `a first server-side apply reports success and leaves no CRD, and applying over an existing one fails with "field is immutable"`},
	{Name: "deletionGracePeriodSeconds", Harm: BreaksApply, OnApply: `applying over an existing CRD fails with "field is immutable"`},
	{Name: "generation", Harm: Misleading, OnApply: ignored},
	{Name: "selfLink", Harm: Misleading, OnApply: ignored},
	{Name: "creationTimestamp", Harm: Misleading, OnApply: ignored},
}

// ServerFields lists the fields of a document that only a server should write.
func ServerFields(doc *manifest.Document) (found []ServerField) {
	add := func(field ServerField, path ...string) {
		field.Own, field.Path = path, path
		if len(path) > 2 && isOnlyChild(doc, path) {
			field.Path = path[:len(path)-1]
		}
		found = append(found, field)
	}
	stub := func(name string) ServerField {
		return ServerField{Name: name, Harm: GeneratorStub, OnApply: "the server ignores this placeholder"}
	}

	for _, field := range serverMetadata {
		if value, ok := doc.Value(manifest.Path{"metadata", field.Name}); ok {
			if isBlank(value) {
				field = stub(field.Name)
			}
			add(field, "metadata", field.Name)
		}
	}
	if _, ok := doc.Value(manifest.Path{"metadata", "annotations", lastApplied}); ok {
		add(ServerField{
			Name: lastApplied, Harm: Misleading,
			OnApply: "kubectl replaces it on apply, so it is a stale second copy of the CRD",
		}, "metadata", "annotations", lastApplied)
	}
	value, _ := doc.Value(manifest.Path{"metadata", "finalizers"})
	finalizers, _ := value.([]any)
	for i, finalizer := range finalizers {
		if finalizer == apiextensions.CustomResourceCleanupFinalizer {
			add(ServerField{
				Name: apiextensions.CustomResourceCleanupFinalizer, Harm: Misleading,
				OnApply: "the server keeps it, though it is the mark of a CRD that was being deleted",
			}, "metadata", "finalizers", strconv.Itoa(i))
		}
	}
	if status, ok := doc.Value(manifest.Path{"status"}); ok {
		field := ServerField{Name: "status", Harm: Misleading, OnApply: ignored}
		if isBlank(status) {
			field = stub("status")
		}
		add(field, "status")
	}
	return found
}

func isOnlyChild(doc *manifest.Document, path manifest.Path) bool {
	parent := path[:len(path)-1]
	for _, templated := range doc.Templated {
		if Within(templated, parent) {
			return false
		}
	}
	value, _ := doc.Value(parent)
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	return len(object)+len(list) == 1
}

// isBlank reports whether a value holds nothing but nulls and empty things.
func isBlank(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, child := range value {
			if !isBlank(child) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}
