package schema

import (
	"encoding/json"
	"strings"
)

// JSONText writes a JSON value for people to read. It is the same for equal values, such as 1 and 1.0.
func JSONText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was decoded from JSON.
	return strings.TrimSpace(text.String())
}
