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
		if isAboutChange(f) || f.Rule == CheckFailed.Name {
			f.Old.File = deleted.File
			f.Help = fmt.Sprintf("this is the closest copy left of the one deleted from %s; restore that, or %s", deleted.File, f.Help)
			findings = append(findings, f)
		}
	}
	return findings
}

// AgainstOriginal returns the findings for a new copy of a CRD, given those of comparing it with the base's copy, which stays.
// The new copy's own faults are this change's doing, whether or not the original has them too.
func AgainstOriginal(original *manifest.Document, mayBeFixture bool, compared []finding.Finding) (findings []finding.Finding) {
	for _, f := range compared {
		f.Preexisting = false
		if isAboutChange(f) {
			f.Old.File, f.MayBeFixture = original.File, mayBeFixture
			f.Help = fmt.Sprintf("this new copy is compared with the one in %s; if it takes that one's place, %s", original.File, f.Help)
		}
		findings = append(findings, f)
	}
	return findings
}

func isAboutChange(f finding.Finding) bool {
	rule, _ := Lookup(f.Rule)
	return rule.lint == nil && (f.Category == finding.Breaking || f.Category == finding.Risk)
}
