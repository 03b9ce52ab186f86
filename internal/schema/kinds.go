package schema

import (
	"math"
	"strings"
)

// Kinds is a set of the kinds of JSON value, in which being absent counts as one.
type Kinds uint8

// The kinds, and the sets of them that have a name.
const (
	Absent Kinds = 1 << iota
	Null
	Bool
	Integer
	// Fraction is a number that is not an integer.
	Fraction
	String
	Array
	Object

	Number    = Integer | Fraction
	Scalar    = Bool | Number | String
	Container = Array | Object
	NonNull   = Scalar | Container
	Present   = Null | NonNull
)

var kindsOfType = map[string]Kinds{
	"boolean": Bool, "integer": Integer, "number": Number, "string": String, "array": Array, "object": Object,
}

// KindOf returns the kind of a JSON value.
func KindOf(value any) Kinds {
	switch value := value.(type) {
	case nil:
		return Null
	case bool:
		return Bool
	case int64:
		return Integer
	case float64:
		if value == math.Trunc(value) {
			return Integer
		}
		return Fraction
	case string:
		return String
	case []any:
		return Array
	}
	return Object
}

// Has reports whether the set shares a kind with other.
func (k Kinds) Has(other Kinds) bool { return k&other != 0 }

// Only reports whether the set has no kind outside other.
func (k Kinds) Only(other Kinds) bool { return k&^other == 0 }

// String names the non-null kinds as a schema's author would.
func (k Kinds) String() string {
	if k&NonNull == NonNull {
		return "any value"
	}
	var names []string
	for _, name := range []string{"boolean", "number", "integer", "string", "array", "object"} {
		if kinds := kindsOfType[name]; kinds.Only(k) {
			names, k = append(names, name), k&^kinds
		}
	}
	return strings.Join(names, " or ")
}
