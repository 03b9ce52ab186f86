package finding

import (
	"bytes"
	"encoding/json"
)

// sourceJSON is the part of a Source that JSON has.
type sourceJSON struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Deleted bool   `json:"deleted,omitempty"`
}

// MarshalJSON writes the two locations as file, line, old_line and old_file, and adds the cause.
func (f Finding) MarshalJSON() ([]byte, error) {
	type withoutMethods Finding
	var source *sourceJSON
	if f.Source != nil {
		source = &sourceJSON{f.Source.File, f.Source.Line, f.Source.Deleted}
	}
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
		Cause  string      `json:"cause"`
		Source *sourceJSON `json:"source,omitempty"`
	}{f.Rule, f.Category, f.Severity, f.At().File, f.At().Line, f.Old.Line, f.OtherFile(), withoutMethods(f), f.Cause(), source})
	return text.Bytes(), err
}
