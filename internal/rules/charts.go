package rules

import (
	"cmp"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// MayRepeat reports whether a finding is about a chart, and of a fault that the reading of its files can find too.
func MayRepeat(found finding.Finding) bool {
	return found.Rule == crdLeftTemplates.Name || found.Rule == chartBroken.Name || found.Rule == templateInCRDs.Name
}

// Repeats reports whether a finding says no more than another one of the same run, where one of them is about a chart.
func Repeats(found, other *finding.Finding) bool {
	isInSameFile := found.At().File == other.At().File
	switch found.Rule {
	case crdLeftTemplates.Name:
		return other.CRD == found.CRD && (other.Rule == crdDeleted.Name && !other.MayBeFixture || other.Rule == crdMadePartial.Name)
	case crdDeleted.Name:
		// The copies that are left do not save a CRD that Helm deletes.
		return other.CRD == found.CRD && other.Rule == crdLeftTemplates.Name && found.MayBeFixture
	case chartBroken.Name:
		return isInSameFile && other.Rule == FileUnreadable.Name && !other.Preexisting
	case schemaTemplated.Name, FileUnreadable.Name:
		return isInSameFile && other.Rule == templateInCRDs.Name && (!other.Preexisting || found.Rule == schemaTemplated.Name)
	}
	return false
}

// WithUnrenderedParts makes a check also compare the fields and versions that
// a template spells out and that were not rendered, such as those that are off by default.
func WithUnrenderedParts(check func(Pair) []finding.Finding) func(Pair) []finding.Finding {
	return func(pair Pair) []finding.Finding {
		findings := check(pair)
		if pair.Old == nil || pair.New == nil || !pair.Old.OmitsParts && !pair.New.OmitsParts {
			return findings
		}
		pair.Old, pair.New = asWritten(pair.Old), asWritten(pair.New)
		if pair.Old.Digest() == pair.New.Digest() {
			return findings
		}
		for _, found := range check(pair) {
			isKnown := func(other finding.Finding) bool {
				return other.Rule == found.Rule && other.Version == found.Version && other.Path == found.Path
			}
			if found.Category == finding.Breaking && !slices.ContainsFunc(findings, isKnown) {
				findings = append(findings, found)
			}
		}
		return findings
	}
}

func asWritten(doc *manifest.Document) *manifest.Document {
	return cmp.Or(doc.Template, doc)
}
