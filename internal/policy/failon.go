package policy

import (
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
)

// FailOn says which findings fail the run.
type FailOn int

// The thresholds. The zero value is the default.
const (
	FailOnError FailOn = iota
	FailOnWarning
	FailNever
)

// FailOnNames returns the spellings that ParseFailOn takes, in the order of the constants.
func FailOnNames() []string {
	return []string{"error", "warning", "never"}
}

// ParseFailOn reads "error", "warning" or "never".
func ParseFailOn(text string) (FailOn, error) {
	if i := slices.Index(FailOnNames(), text); i >= 0 {
		return FailOn(i), nil
	}
	return FailOnError, fmt.Errorf("fail-on is %q, and must be error, warning or never", text)
}

func (f FailOn) verdict(result *finding.Result) finding.Verdict {
	failing := result.Count(finding.Error)
	if f == FailOnWarning {
		failing += result.Count(finding.Warning)
	}
	if failing > 0 && f != FailNever {
		return finding.Fail
	}
	return finding.Pass
}
