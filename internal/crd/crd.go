// Package crd brings v1beta1 and v1 documents into the one form that the API
// server works with, and finds the way back from that form to the document.
package crd

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/schema"
)

// CRD is a document after Kubernetes' own defaulting and conversion.
type CRD struct {
	Doc *manifest.Document
	// Internal is what the server would validate on create.
	Internal *apiextensions.CustomResourceDefinition
	Spec     *apiextensions.CustomResourceDefinitionSpec
	V1beta1  bool
	// Size is that of the document as compact JSON.
	Size int

	// StoredVersions is what the file's own status says was ever stored.
	StoredVersions []string
	// Leftovers are v1beta1 fields in a v1 document. Internal has them as their author meant them.
	Leftovers []Leftover
	// Unknown are the fields that strict validation refuses.
	Unknown []manifest.Path
	// Malformed are values of the wrong type. Internal lacks them.
	Malformed []Malformed
	// Gaps are the unreadable parts that bear on objects, unlike a templated label or description.
	Gaps []manifest.Path

	// roots holds a func() *schema.Node for the index of each version.
	roots *sync.Map
}

// WithSpec returns a copy of the CRD with another spec, which must have the same versions.
func (c *CRD) WithSpec(spec apiextensions.CustomResourceDefinitionSpec) *CRD {
	other, internal := *c, *c.Internal
	internal.Spec = spec
	other.Internal, other.Spec, other.roots = &internal, &internal.Spec, new(sync.Map)
	return &other
}

// In returns the CRD as that of another document with the same digest.
func (c *CRD) In(doc *manifest.Document) *CRD {
	other := *c
	other.Doc = doc
	return &other
}

// Version is one version of a CRD, whether its parts are its own or shared with the others.
type Version struct {
	Name                        string
	Served, Storage, Deprecated bool
	Schema                      *apiextensions.JSONSchemaProps
	Subresources                apiextensions.CustomResourceSubresources
	Columns                     []apiextensions.CustomResourceColumnDefinition
	SelectableFields            []apiextensions.SelectableField

	crd   *CRD
	index int
}

// Versions returns the versions in the document's order.
func (c *CRD) Versions() []Version {
	versions := make([]Version, len(c.Spec.Versions))
	for i, own := range c.Spec.Versions {
		version := Version{
			Name: own.Name, Served: own.Served || c.Hides(manifest.Path{"spec", "versions", strconv.Itoa(i), "served"}), Storage: own.Storage, Deprecated: own.Deprecated,
			Columns:          slices.Concat(own.AdditionalPrinterColumns, c.Spec.AdditionalPrinterColumns),
			SelectableFields: slices.Concat(own.SelectableFields, c.Spec.SelectableFields),
			crd:              c, index: i,
		}
		if validation := cmp.Or(own.Schema, c.Spec.Validation); validation != nil {
			version.Schema = validation.OpenAPIV3Schema
		}
		if subresources := cmp.Or(own.Subresources, c.Spec.Subresources); subresources != nil {
			version.Subresources = *subresources
		}
		versions[i] = version
	}
	return versions
}

// Version finds a version by name.
func (c *CRD) Version(name string) (Version, bool) {
	return c.findVersion(func(v Version) bool { return v.Name == name })
}

// Storage finds the storage version.
func (c *CRD) Storage() (Version, bool) {
	return c.findVersion(func(v Version) bool { return v.Storage })
}

func (c *CRD) findVersion(wanted func(Version) bool) (Version, bool) {
	for _, version := range c.Versions() {
		if wanted(version) {
			return version, true
		}
	}
	return Version{}, false
}

// KeepsUnknownFields reports whether pruning is off for the whole CRD, as v1beta1 has it by default.
func (c *CRD) KeepsUnknownFields() bool {
	return c.Spec.PreserveUnknownFields != nil && *c.Spec.PreserveUnknownFields
}

// HasWebhook reports whether the document itself names a conversion webhook.
func (c *CRD) HasWebhook() bool {
	return c.Spec.Conversion != nil && c.Spec.Conversion.Strategy == apiextensions.WebhookConverter
}

// MayHaveWebhook is HasWebhook, or that a template decides it.
func (c *CRD) MayHaveWebhook() bool {
	return c.HasWebhook() || c.Hides(manifest.Path{"spec", "conversion", "strategy"})
}

// Path returns where the document has the version, or the given part of it.
// v1beta1 can keep a part once for all versions.
func (v Version) Path(part ...string) manifest.Path {
	own := slices.Concat(manifest.Path{"spec", "versions", strconv.Itoa(v.index)}, part)
	if len(part) == 0 {
		if !v.crd.Has(own) {
			return manifest.Path{"spec", "version"}
		}
		return own
	}
	shared := slices.Concat(manifest.Path{"spec"}, part)
	if part[0] == "schema" {
		shared[1] = "validation"
	}
	if !v.crd.Has(own[:4]) && v.crd.Has(shared[:2]) {
		return shared
	}
	return own
}

// SchemaPath returns where the document has the root of the version's schema.
func (v Version) SchemaPath() manifest.Path {
	return v.Path("schema", "openAPIV3Schema")
}

// Root returns what the version's schema means at each path of an object.
func (v Version) Root() *schema.Node {
	once, _ := v.crd.roots.LoadOrStore(v.index, sync.OnceValue(func() *schema.Node {
		return schema.Root(v.Schema, v.crd.KeepsUnknownFields(), v.Subresources)
	}))
	return once.(func() *schema.Node)()
}

// Has reports whether the document has a key or list item at path.
func (c *CRD) Has(path manifest.Path) bool {
	_, exact := c.Doc.Locate(path)
	return exact
}

// Within reports whether path is ancestor or lies below it.
func Within(path, ancestor manifest.Path) bool {
	return len(path) >= len(ancestor) && slices.Equal(path[:len(ancestor)], ancestor)
}
