package report

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
)

// JSON writes the result with one finding for each place.
func JSON(w io.Writer, result *finding.Result) error {
	return writeJSON(w, result)
}

func writeJSON(w io.Writer, document any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	// JSON is printed in CI logs too. "##[" can only stand inside a string, where the escape means the same.
	_, err := io.WriteString(w, strings.ReplaceAll(text.String(), "##[", `##\u005b`))
	return err
}
