package compat

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/crd"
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

	root     func() *schema.Node
	endpoint *apiserver.Endpoint
	// storage returns the storage version, or nil if a webhook may convert objects on their way there.
	storage func() *side
	// treatsUpdatesApart reports whether some rule can demand more of a create than of an update.
	treatsUpdatesApart func() bool
}

func newSide(server *apiserver.Server, c *crd.CRD, version crd.Version, webhook bool) *side {
	s := &side{server: server, crd: c, version: version, converted: webhook || c.MayHaveWebhook()}
	s.root = sync.OnceValue(func() *schema.Node { return schema.Root(version.Schema, c.KeepsUnknownFields(), version.Subresources) })
	s.endpoint = server.Endpoint(c.Internal, version.Name, s.converted)
	s.storage = sync.OnceValue(s.findStorage)
	s.treatsUpdatesApart = sync.OnceValue(func() bool { return s.root().Holds(hasOptionalOldSelf) })
	return s
}

func hasOptionalOldSelf(node *schema.Node) bool {
	return slices.ContainsFunc(node.Keywords.XValidations, isOptionalOldSelf)
}

func (s *side) apiVersion() string {
	return s.crd.Spec.Group + "/" + s.version.Name
}

func (s *side) isAlike(other *side) bool {
	return s.isComplete() &&
		reflect.DeepEqual(s.version.Subresources, other.version.Subresources) && reflect.DeepEqual(s.version.Schema, other.version.Schema)
}

// mode is the sort of request that a search builds.
type mode int

const (
	creating mode = iota
	updating
)

func (m mode) root(search *solver.Search, node *schema.Node) *solver.Slot {
	if m == updating {
		return search.Updating(node)
	}
	return search.Root(node)
}

// candidate is an object to create, and for an update the one to replace it with.
type candidate struct{ object, update apiserver.Object }

// sent returns the object whose write is in question.
func (a candidate) sent() apiserver.Object {
	if a.update != nil {
		return a.update
	}
	return a.object
}

func (a candidate) shrink(stillHolds func() bool) {
	constraints.Shrink(a.update, stillHolds)
	constraints.Shrink(a.object, stillHolds)
}

// search offers whole objects of the version that satisfy goal, until accept takes one.
func (s *side) search(cache *solver.Cache, m mode, goal func(root *solver.Slot) solver.Formula, accept func(candidate) bool) solver.Outcome {
	search := constraints.NewSearch(cache)
	root := m.root(search, s.root())
	formula := solver.And(s.isResource(root), goal(root))
	if m == updating {
		name := func(object *solver.Slot) *solver.Slot { return object.Field("metadata").Field("name") }
		formula = solver.And(formula, s.isResource(root.Prior()), solver.Equal(name(root), name(root.Prior())))
	}
	return search.Solve(formula, func(model *solver.Model) bool {
		build := func(slot *solver.Slot) apiserver.Object {
			value, _ := model.Value(slot)
			object := value.(apiserver.Object)
			object["apiVersion"], object["kind"] = s.apiVersion(), s.crd.Spec.Names.Kind
			return object
		}
		if m == updating {
			return accept(candidate{build(root.Prior()), build(root)})
		}
		return accept(candidate{object: build(root)})
	})
}

func (s *side) isResource(root *solver.Slot) solver.Formula {
	parts := []solver.Formula{root.Field("metadata").Is(schema.Object)}
	// A name that a template or a fault leaves empty must not make every object impossible.
	if kind := s.crd.Spec.Names.Kind; schema.IsKind(kind) {
		parts = append(parts, root.Field("kind").Among(kind))
	}
	if apiVersion := s.apiVersion(); strings.Count(apiVersion, "/") == 1 {
		parts = append(parts, root.Field("apiVersion").Among(apiVersion))
	}
	return solver.And(parts...)
}
