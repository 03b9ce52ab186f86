package rules

import (
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// fault is a finding that one side shows by itself.
type fault struct {
	finding.Finding
	// keyword tells apart the faults that one field's schema can have.
	keyword string
}

// readableFaults are those that need no validation, which is the slow part.
func readableFaults(c *crd.CRD) []fault {
	return slices.Concat(deprecations(c), serverFields(c), misreadings(c), templatedParts(c))
}

// faultsAt reports a path of the document, once for each version that it belongs to.
func faultsAt(rule *Rule, c *crd.CRD, path manifest.Path, message string) (faults []fault) {
	for _, place := range c.Places(path) {
		found := fault{Finding: at(rule, c.Doc, path, message)}
		found.Version, found.Path = place.Version, place.Field
		if place.Node != nil && len(path) > len(place.Node) {
			found.keyword = path[len(place.Node)]
		}
		faults = append(faults, found)
	}
	return faults
}

func isInvalid(f fault) bool {
	return f.Category == finding.Invalid
}

func (f *fault) isSame(other fault) bool {
	return f.Rule == other.Rule && f.Version == other.Version && f.Path == other.Path && f.keyword == other.keyword
}

// markPreexisting softens the faults that the old side had too: this change is not to blame for them.
func (c change) markPreexisting(faults []fault, oldest apiserver.Release) []finding.Finding {
	var earlier []fault
	if c.before != nil && c.before.V1beta1 == c.after.V1beta1 && len(faults) > 0 {
		earlier = readableFaults(c.before)
		if slices.ContainsFunc(faults, isInvalid) {
			earlier = append(earlier, refusals(c.server, c.before, oldest)...)
		}
	}
	findings := make([]finding.Finding, len(faults))
	for i, found := range faults {
		// Each old fault excuses one new one, so that a second broken rule on a field still counts.
		if twin := slices.IndexFunc(earlier, found.isSame); twin >= 0 {
			earlier = slices.Delete(earlier, twin, twin+1)
			found.Preexisting, found.Severity = true, found.Severity.AtMost(finding.Warning)
		}
		findings[i] = found.Finding
	}
	return findings
}
