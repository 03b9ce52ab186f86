package finding

import (
	"bytes"
	"encoding/json"
)

// MarshalJSON writes the two locations as file, line, old_line and old_file.
func (f Finding) MarshalJSON() ([]byte, error) {
	type withoutMethods Finding
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		// The first three are repeated here so that they come first.
		Rule     string   `json:"rule"`
		Category Category `json:"category"`
		Severity Severity `json:"severity"`
		File     string   `json:"file"`
		Line     int      `json:"line"`
		OldLine  int      `json:"old_line,omitempty"`
		OldFile  string   `json:"old_file,omitempty"`
		withoutMethods
	}{f.Rule, f.Category, f.Severity, f.At().File, f.At().Line, f.Old.Line, f.OtherFile(), withoutMethods(f)})
	return text.Bytes(), err
}
