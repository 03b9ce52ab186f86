package rules

import (
	"fmt"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// AgainstSurvivor returns the findings for a deleted copy of a CRD, given those of comparing it with the closest copy left.
// That copy's own faults are not this change's doing, or are reported with its own change.
func AgainstSurvivor(deleted *manifest.Document, compared []finding.Finding) (findings []finding.Finding) {
	for _, f := range compared {
		if isAboutChange(f) {
			f.Old.File = deleted.File
			f.Help = fmt.Sprintf("this is the closest copy left of the one deleted from %s; restore that, or %s", deleted.File, f.Help)
			findings = append(findings, f)
		}
	}
	return findings
}

func isAboutChange(f finding.Finding) bool {
	rule, _ := Lookup(f.Rule)
	return rule == CheckFailed || rule.lint == nil && (f.Category == finding.Breaking || f.Category == finding.Risk)
}
