package rules

import (
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/parallel"
)

// Pair is one CRD before and after a change. Old is nil for a new CRD, and New for a deleted one.
type Pair struct {
	Old, New *manifest.Document
	// OldProblem is why Old is nil, if the old file could not be read.
	OldProblem *manifest.Problem
	// Webhook says that a conversion webhook is configured outside the document.
	Webhook bool
	// Oldest is the oldest release that the CRD must install on.
	Oldest apiserver.Release
}

// Check runs every rule on the pair. The findings have no severity yet.
func Check(pair Pair) []finding.Finding {
	if pair.New == nil {
		return []finding.Finding{deleted(pair.Old)}
	}

	var (
		before, after       *crd.CRD
		beforeErr, afterErr error
	)
	together(func() {
		if pair.Old != nil {
			before, beforeErr = crd.Load(pair.Old)
		}
	}, func() {
		after, afterErr = crd.Load(pair.New)
	})
	if afterErr != nil {
		return []finding.Finding{undecodable(pair.New, afterErr)}
	}

	s := newSubject(pair, before, after)
	var refusals, rest []finding.Finding
	// Kubernetes' validation usually takes longer than all other rules together.
	others := slices.DeleteFunc(All(), func(rule *Rule) bool { return rule == crdInvalid })
	together(func() { refusals = s.lint(crdInvalid) }, func() { rest = append(s.lint(others...), s.compare()...) })
	findings := slices.Concat(refusals, rest)
	for i := range findings {
		findings[i].OldSideUnreadable = beforeErr != nil || pair.OldProblem != nil
	}
	switch {
	case beforeErr != nil:
		findings = append(findings, oldSideUndecodable(pair.New, beforeErr))
	case pair.OldProblem != nil:
		findings = append(findings, notCompared(pair.New, *pair.OldProblem))
	}
	return findings
}

func (s *subject) run(rule *Rule, check func(*pass)) []report {
	p := &pass{subject: s, rule: rule}
	if check != nil {
		check(p)
	}
	return p.reports
}

func (s *subject) compare() (findings []finding.Finding) {
	for _, rule := range all {
		if s.old != nil || rule.includesNewCRDs {
			for _, r := range s.run(rule, rule.compare) {
				findings = append(findings, r.Finding)
			}
		}
	}
	return findings
}

// lint marks the faults that the old side had too, since this change is not to blame for them.
func (s *subject) lint(rules ...*Rule) (findings []finding.Finding) {
	for _, rule := range rules {
		var earlier []report
		reports := s.alone(s.new).run(rule, rule.lint)
		if len(reports) > 0 && s.old != nil && (s.old.V1beta1 == s.new.V1beta1 || rule.onlyNew) {
			earlier = s.alone(s.old).run(rule, rule.lint)
		}
		for _, r := range reports {
			// Each old fault excuses one new one, so that a second broken rule on a field still counts.
			if same := slices.IndexFunc(earlier, r.isSameFault); same >= 0 {
				earlier, r.Preexisting = slices.Delete(earlier, same, same+1), true
			}
			if !r.Preexisting || !rule.onlyNew {
				findings = append(findings, r.Finding)
			}
		}
	}
	return findings
}

func (r report) isSameFault(other report) bool {
	return r.Version == other.Version && r.Path == other.Path && r.keyword == other.keyword
}

// together runs two jobs at once. A panic in either reaches the caller, who reports it for the file.
func together(first, second func()) {
	if err := parallel.Both(func() error { first(); return nil }, func() error { second(); return nil }); err != nil {
		panic(err)
	}
}
