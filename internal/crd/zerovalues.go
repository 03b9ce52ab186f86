package crd

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdgate/crdgate/internal/manifest"
)

// DroppedZeroValues lists the false, zero, empty and null values of a v1 spec that the server does not store.
// It leaves out preserveUnknownFields, whose false is the only way to clear that flag on a cluster.
func DroppedZeroValues(doc *manifest.Document) (paths []manifest.Path) {
	if doc.APIVersion != v1.SchemeGroupVersion.String() || doc.XRD != "" {
		return nil
	}
	for _, zero := range doc.Zeros {
		isFlag := slices.Equal(zero, manifest.Path{"spec", "preserveUnknownFields"})
		// Without its only key, a parent would read as null.
		if zero[0] == "spec" && !isFlag && isOmitted(doc, zero) && !isOnlyChild(doc, zero) {
			paths = append(paths, zero)
		}
	}
	return paths
}

// isOmitted reports whether Kubernetes' Go type for a path leaves the zero value there out of its JSON.
func isOmitted(doc *manifest.Document, at manifest.Path) bool {
	goType, omitEmpty := reflect.TypeFor[v1.CustomResourceDefinition](), false
	for _, step := range at {
		if goType, omitEmpty = typeBelow(goType, step); goType == nil {
			return false
		}
	}
	value, _ := doc.Value(at)
	return omitEmpty && (value == nil || goType.Kind() != reflect.Pointer && goType.Kind() != reflect.Struct)
}

// typeBelow returns the Go type at a key or an index, or nil if there is none, as inside a default.
func typeBelow(parent reflect.Type, step string) (child reflect.Type, omitEmpty bool) {
	if parent.Kind() == reflect.Pointer {
		parent = parent.Elem()
	}
	if parent == reflect.TypeFor[v1.JSONSchemaPropsOrArray]() || parent == reflect.TypeFor[v1.JSONSchemaPropsOrBool]() {
		parent = reflect.TypeFor[v1.JSONSchemaProps]()
	}
	switch parent.Kind() {
	case reflect.Map, reflect.Slice:
		return parent.Elem(), false
	case reflect.Struct:
		member := membersOf(parent)[step]
		return member.goType, member.omitEmpty
	}
	return nil, false
}

type member struct {
	goType    reflect.Type
	omitEmpty bool
}

// members holds the answers of membersOf, since reading tags is slow and a large CRD has thousands of zero values.
var members sync.Map

// membersOf returns a struct's fields by their JSON names.
func membersOf(parent reflect.Type) map[string]member {
	if known, ok := members.Load(parent); ok {
		return known.(map[string]member)
	}
	byName := map[string]member{}
	for field := range parent.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		byName[name] = member{field.Type, options == "omitempty"}
	}
	members.Store(parent, byName)
	return byName
}
