package apiserver

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The errors of combinators and of number formats name their field only in their text.
var fieldInText = regexp.MustCompile(`^"(.*)" must (?:not )?validate|^[A-Za-z ]+ value must be of type .* in (.*)$`)

// FieldOf returns the path that an error is about, such as spec.ports[0].name. A map's key may take a dot or brackets.
func FieldOf(err *field.Error) string {
	path := err.Field
	if strings.Contains(err.Detail, " must ") {
		if match := fieldInText.FindStringSubmatch(err.Detail); match != nil {
			path += "." + match[1] + match[2]
		}
	}
	return strings.Trim(strings.TrimPrefix(path, "<nil>"), ".")
}
