package finding

// Verdict is the answer to "may this merge?".
type Verdict string

// The verdicts.
const (
	Pass Verdict = "pass"
	Fail Verdict = "fail"
)

// Skipped is a file that mentions CRDs and was not checked.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Result is the outcome of one run. Its lists are sorted and never nil, so that
// the same input gives the same JSON.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// CRDs counts the whole CRDs on either side of the changed paths, a pair once.
	CRDs int `json:"crds"`
	// NewCRDs counts those of them that the old side has no copy of, and that were therefore not compared.
	NewCRDs  int       `json:"new_crds,omitempty"`
	Findings []Finding `json:"findings"`
	Accepted []Finding `json:"accepted"`
	Skipped  []Skipped `json:"skipped"`
	// Objects is nil unless the user's objects were looked at.
	Objects    *ObjectCount `json:"objects,omitempty"`
	Migrations []Migration  `json:"migrations,omitempty"`
	// Notes are sentences about the run itself, such as which folders were left out.
	Notes []string `json:"notes,omitempty"`
	// NoOldSide says that files were checked as they are, and not as a change.
	NoOldSide bool `json:"-"`
	// Changes are all changes to the API, if they were asked for.
	Changes []APIChange `json:"-"`
}

// Count returns how many findings have the given severity.
func (r *Result) Count(severity Severity) int {
	count := 0
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			count++
		}
	}
	return count
}
