package apiserver

import (
	"fmt"
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// replicaErrors is what the scale subresource demands of a replica count, in the server's words.
func replicaErrors(object Object, path string) field.ErrorList {
	if path == "" {
		return nil
	}
	replicas, _, err := unstructured.NestedInt64(object, keysOf(path)...)
	var detail string
	switch {
	case err != nil:
		detail = err.Error()
	case replicas < 0:
		detail = "should be a non-negative integer"
	case replicas > math.MaxInt32:
		detail = fmt.Sprint("should be less than or equal to ", math.MaxInt32)
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(path), replicas, detail)}
}

// selectorErrors is the same for the label selector. The server does not export either check.
func selectorErrors(object Object, path *string) field.ErrorList {
	if path == nil {
		return nil
	}
	if selector, _, err := unstructured.NestedString(object, keysOf(*path)...); err != nil {
		return field.ErrorList{field.Invalid(field.NewPath(*path), selector, err.Error())}
	}
	return nil
}

func keysOf(path string) []string {
	return strings.Split(strings.TrimPrefix(path, "."), ".")
}
