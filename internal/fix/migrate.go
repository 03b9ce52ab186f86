package fix

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
)

var (
	specPath       = manifest.Path{"spec"}
	apiVersionPath = manifest.Path{"apiVersion"}
)

func isOutdated(doc *manifest.Document) bool {
	c, err := crd.Load(doc)
	return err == nil && needsMigration(c)
}

// needsMigration is also true for a CRD that has stopped halfway to v1.
func needsMigration(c *crd.CRD) bool {
	return c.V1beta1 || len(c.Leftovers) > 0 || c.KeepsUnknownFields()
}

// migrateAll rewrites every CRD that needs it. Any obstacle leaves the text as it was.
func migrateAll(before *text) (after *text, done []string, left []Obstacle) {
	var splices []splice
	var migrated []int
	for i, doc := range before.docs {
		old, err := crd.Load(doc)
		if err == nil && !needsMigration(old) {
			continue
		}
		var rewrite []splice
		if err == nil {
			rewrite, err = before.migration(old)
		}
		if err != nil {
			left = append(left, obstacle(doc, specPath, "migrate %s by hand: %v", doc.Name, err))
		}
		splices, migrated = append(splices, rewrite...), append(migrated, i)
	}
	if len(left) > 0 || len(migrated) == 0 {
		return before, nil, left
	}

	after = before.edited(splices)
	for _, i := range migrated {
		doc := before.docs[i]
		if len(after.docs) != len(before.docs) {
			return before, nil, []Obstacle{obstacle(doc, specPath, "migrate %s by hand: its rewritten text cannot be read back", doc.Name)}
		}
		left = append(left, refusals(doc, after.docs[i])...)
		done = append(done, doc.Name)
	}
	if len(left) > 0 {
		return before, nil, left
	}
	return after, done, nil
}

// migration returns the splices that rewrite one CRD. All outside its apiVersion and spec keeps its bytes.
func (t *text) migration(old *crd.CRD) ([]splice, error) {
	doc := old.Doc
	switch {
	case len(old.Malformed) > 0:
		return nil, errors.New(strings.Join(old.Malformed[0].Path, ".") + ": " + old.Malformed[0].Cause)
	case old.Obscures(specPath...) || old.Obscures(apiVersionPath...):
		return nil, errors.New("a template produces part of its spec or its apiVersion")
	case len(old.Spec.Versions) == 0 || slices.ContainsFunc(old.Versions(), func(v crd.Version) bool { return v.Name == "" }):
		return nil, errors.New("it names no version")
	case slices.ContainsFunc(t.docs, func(other *manifest.Document) bool {
		return other.Name == doc.Name && other.APIVersion != doc.APIVersion
	}):
		return nil, errors.New("the file has it in both API versions, so delete the v1beta1 one")
	}
	spec, err := t.rewriteSpec(doc, func(spec *yaml.Node) { migrateSpec(spec, old) })
	if err != nil || !old.V1beta1 {
		return []splice{spec}, err
	}
	apiVersion := t.extent(doc, apiVersionPath)
	at := strings.Index(t.content[apiVersion.start:apiVersion.end], doc.APIVersion)
	if at < 0 {
		return nil, errors.New("its apiVersion is not written out")
	}
	end := apiVersion.start + at + len(doc.APIVersion)
	return []splice{spec, {start: end - len("beta1"), end: end}}, nil
}

// refusals says what a server would hold against the migrated CRD, at the lines of the original.
func refusals(original, migrated *manifest.Document) []Obstacle {
	result, err := crd.Load(migrated)
	if err != nil {
		return []Obstacle{obstacle(original, specPath, "migrate %s by hand: %v", original.Name, err)}
	}
	var found []Obstacle
	refuse := func(path manifest.Path, cause string) {
		path = pathBefore(original, path)
		found = append(found, obstacle(original, path, "v1 would refuse %s: %s", strings.Join(path, "."), cause))
	}
	for _, path := range result.Unknown {
		refuse(path, "unknown field")
	}
	for _, fault := range new(apiserver.Server).ValidateCRD(result.Internal) {
		if path := result.PathsOf(fault.Field)[0]; !result.Obscures(path...) {
			refuse(path, strings.TrimSuffix(fault.Type.String()+": "+fault.Detail, ": "))
		}
	}
	slices.SortFunc(found, func(a, b Obstacle) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Message, b.Message)) })
	return slices.Compact(found)
}

// pathBefore returns where the original has a path of a version's schema.
func pathBefore(original *manifest.Document, path manifest.Path) manifest.Path {
	const schemaDepth = 4 // spec.versions.N.schema
	if len(path) < schemaDepth || path[schemaDepth-1] != "schema" {
		return path
	}
	if _, own := original.Locate(path[:schemaDepth]); own {
		return path
	}
	return crd.Join(manifest.Path{"spec", "validation"}, path[schemaDepth:]...)
}
