package compat

import (
	"cmp"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/schema"
)

// side is a version of the old or the new CRD. Most changes are shown safe
// without an object, so its parts are made only when they are asked for.
type side struct {
	server  *apiserver.Server
	crd     *crd.CRD
	version crd.Version
	// converted says that a webhook stands between the version and storage.
	converted bool

	root       func() *schema.Node
	schemaPath func() manifest.Path
	endpoint   *apiserver.Endpoint
	// storage returns the storage version, or nil if a webhook may convert objects on their way there.
	storage func() *side
	// differsFromStorage reports whether objects are stored, without conversion, under another schema.
	differsFromStorage func() bool
	// stored returns a schema for all that an update can find in oldSelf.
	stored func() storedSchema
	// hasUpdateOnlyStates reports whether updates may reach an object that no create can write.
	hasUpdateOnlyStates func() bool
}

func newSide(server *apiserver.Server, c *crd.CRD, version crd.Version, webhook bool) *side {
	s := &side{server: server, crd: c, version: version, converted: webhook || c.MayHaveWebhook()}
	s.root = sync.OnceValue(version.Root)
	s.schemaPath = sync.OnceValue(version.SchemaPath)
	s.endpoint = server.Endpoint(c.Internal, version.Name, s.converted)
	s.storage = sync.OnceValue(s.findStorage)
	s.differsFromStorage = sync.OnceValue(func() bool { return s.storage() != nil && !s.hasSchemaOf(s.storage()) })
	s.stored = sync.OnceValue(s.findStoredSchema)
	s.hasUpdateOnlyStates = sync.OnceValue(func() bool { return s.root().Holds(hasOptionalOldSelf) && s.stored().hasUpdateOnlyStates })
	return s
}

func hasOptionalOldSelf(node *schema.Node) bool {
	return slices.ContainsFunc(node.Keywords.XValidations, isOptionalOldSelf)
}

func hasTransitionRule(node *schema.Node) bool {
	return slices.ContainsFunc(node.Keywords.XValidations, isTransitionRule)
}

// edited returns the version in a copy of its CRD, of which edit has seen each version.
func (s *side) edited(edit func(*apiextensions.CustomResourceDefinitionVersion)) *side {
	definition := editedCRD(s.crd, edit)
	version, _ := definition.Version(s.version.Name)
	return newSide(s.server, definition, version, s.converted)
}

func editedCRD(c *crd.CRD, edit func(*apiextensions.CustomResourceDefinitionVersion)) *crd.CRD {
	spec := *c.Spec
	spec.Versions = slices.Clone(spec.Versions)
	for i := range spec.Versions {
		spec.Versions[i].Schema = cmp.Or(spec.Versions[i].Schema, spec.Validation)
		edit(&spec.Versions[i])
	}
	// The server's code takes a shared schema or one for each version, and never both.
	spec.Validation = nil
	return c.WithSpec(spec)
}

// bytesPerStep weighs the copying of a CRD against a step of the search.
const bytesPerStep = 20

// withSchema returns the version in a copy of its CRD, where edit has seen each node of its schema.
func (s *side) withSchema(edit func(*schema.Node, *apiextensions.JSONSchemaProps)) *side {
	return s.edited(func(version *apiextensions.CustomResourceDefinitionVersion) {
		if version.Name == s.version.Name {
			version.Schema = &apiextensions.CustomResourceValidation{OpenAPIV3Schema: s.root().Rewritten(edit)}
			s.server.Budget.Spend(s.crd.Size / bytesPerStep)
		}
	})
}

// dropRules is for an edit of withSchema, which must not change the list that it finds.
func dropRules(keywords *apiextensions.JSONSchemaProps, isDropped func(validationRule) bool) {
	keywords.XValidations = slices.DeleteFunc(slices.Clone(keywords.XValidations), isDropped)
}

func (s *side) apiVersion() string {
	return s.crd.Spec.Group + "/" + s.version.Name
}

func (s *side) hasStatusSubresource() bool {
	return s.version.Subresources.Status != nil
}

// hasSchemaOf reports whether two versions prune, default and validate by the same schema.
func (s *side) hasSchemaOf(other *side) bool {
	return s.crd.KeepsUnknownFields() == other.crd.KeepsUnknownFields() && reflect.DeepEqual(s.version.Schema, other.version.Schema)
}

func (s *side) isAlike(other *side) bool {
	return s.isComplete() && reflect.DeepEqual(s.version.Subresources, other.version.Subresources) && s.hasSchemaOf(other)
}
