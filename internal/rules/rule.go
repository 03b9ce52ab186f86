// Package rules names the faults that crdgate finds, explains them, and looks for them in a pair of CRDs.
package rules

import (
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
)

// Rule is one kind of fault. Its name is a promise to users and never changes.
type Rule struct {
	Name     string
	Category finding.Category
	Severity finding.Severity
	// Summary says what the rule finds, Impact who is hurt, and Help what to do. All are plain text.
	Summary, Impact, Help string
	// Details is Markdown for the rule's page.
	Details string
	// AssumesNoWebhook marks a rule that a conversion webhook named in another file would silence.
	AssumesNoWebhook bool
}

// All returns every rule, grouped by category.
func All() []*Rule {
	return slices.Concat(deprecatedRules, schemaRules, lifecycleRules, serverFieldRules, invalidRules, riskRules, uncheckedRules)
}

// Names returns the names of all rules.
func Names() (names []string) {
	for _, rule := range All() {
		names = append(names, rule.Name)
	}
	return names
}

// Lookup finds a rule by name.
func Lookup(name string) (*Rule, bool) {
	for _, rule := range All() {
		if rule.Name == name {
			return rule, true
		}
	}
	return nil, false
}

// Finding returns a finding of the rule, at its default severity.
func (r *Rule) Finding(file string, line int, message string) finding.Finding {
	found := finding.Finding{
		Rule: r.Name, Category: r.Category, Severity: r.Severity,
		File: file, Line: line,
		Message: message, Impact: r.Impact, Help: r.Help,
	}
	if r.Category == finding.Breaking {
		found.Proof = finding.BySchema
	}
	return found
}
