package crd

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	kjson "sigs.k8s.io/json"

	"github.com/crdgate/crdgate/internal/manifest"
)

// Malformed is a value that cannot be decoded, such as `required: true`.
type Malformed struct {
	Path  manifest.Path
	Cause string
}

// dropMalformed replaces every value that decode refuses with null. Decoding
// errors carry no usable position, so it finds them by decoding ever smaller
// parts of the document.
func dropMalformed(data []byte, decode decoder) ([]byte, []Malformed, error) {
	var root any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &root); err != nil {
		return nil, nil, fmt.Errorf("decoding the CRD: %w", err)
	}
	finder := malformedFinder{decode: decode}
	data, err := json.Marshal(finder.clean(root, nil, func(value any) any { return value }))
	return data, finder.found, err
}

type malformedFinder struct {
	decode decoder
	found  []Malformed
}

// clean returns value without its malformed parts. wrap builds a document that
// holds nothing but its argument, in value's place.
func (f *malformedFinder) clean(value any, path manifest.Path, wrap func(any) any) any {
	err := f.try(wrap(value))
	if err == nil {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		if f.try(wrap(map[string]any{})) == nil {
			for _, key := range slices.Sorted(maps.Keys(value)) {
				value[key] = f.clean(value[key], Join(path, key), func(child any) any { return wrap(map[string]any{key: child}) })
			}
			return value
		}
	case []any:
		if f.try(wrap([]any{})) == nil {
			for i := range value {
				value[i] = f.clean(value[i], Join(path, strconv.Itoa(i)), func(item any) any { return wrap([]any{item}) })
			}
			return value
		}
	}
	f.found = append(f.found, Malformed{path, plainCause(err)})
	return nil
}

func (f *malformedFinder) try(document any) error {
	data, err := json.Marshal(document)
	if err == nil {
		_, err = f.decode(data)
	}
	return err
}

var goTypeError = regexp.MustCompile(`^json: cannot unmarshal (.+?) into Go .* of type (?:v1(?:beta1)?\.)?(.+)$`)

// plainCause leaves out the names of Go structs, which mean nothing to the author of a YAML file.
func plainCause(err error) string {
	return goTypeError.ReplaceAllString(err.Error(), "found $1 where $2 is expected")
}
