package rules

import (
	"cmp"
	"slices"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/parallel"
)

// runRules runs every rule on a pair that has a new side.
func runRules(pair Pair) (report finding.Report) {
	pair.shared = cmp.Or(pair.shared, &shared{})
	var (
		before, after       *crd.CRD
		beforeErr, afterErr error
	)
	together(func() {
		if pair.Old != nil {
			before, beforeErr = pair.shared.load(pair.Old)
		}
	}, func() {
		after, afterErr = pair.shared.load(pair.New)
	})
	if afterErr != nil {
		report.Diagnose(undecodable(pair.New, afterErr))
		return report
	}

	s := newSubject(pair, before, after)
	var diagnostics []finding.Diagnostic
	if pair.Focus != nil {
		diagnostics = s.compare(bearsOnRelease)
	} else {
		// Without a readable old side, no field is known to be new.
		diagnostics = s.runAll(beforeErr == nil && pair.OldProblem == nil)
	}
	for i := range diagnostics {
		diagnostics[i].OldSideUnreadable = beforeErr != nil || pair.OldProblem != nil
	}
	switch {
	case beforeErr != nil:
		diagnostics = append(diagnostics, oldSideUndecodable(pair.New, beforeErr))
	case pair.OldProblem != nil:
		diagnostics = append(diagnostics, notCompared(pair.New, *pair.OldProblem))
	case pair.ListSafe && before != nil:
		report.Safe = s.safeChanges()
	}
	report.Diagnostics = diagnostics
	return report
}

func (s *subject) runAll(reviewsNewFields bool) []finding.Diagnostic {
	var refusals, rest []finding.Diagnostic
	// Kubernetes' validation usually takes longer than all other rules together.
	others := slices.DeleteFunc(All(), func(rule *Rule) bool { return rule == crdInvalid })
	together(func() { refusals = s.lint(crdInvalid) }, func() {
		rest = append(s.lint(others...), s.compare(func(*Rule) bool { return true })...)
		if reviewsNewFields {
			rest = append(rest, s.reviewNewFields()...)
		}
	})
	return slices.Concat(refusals, rest)
}

func (s *subject) compare(isWanted func(*Rule) bool) (diagnostics []finding.Diagnostic) {
	for _, rule := range all {
		if rule.compare == nil || !isWanted(rule) || s.old == nil && !rule.includesNewCRDs {
			continue
		}
		p := &pass{subject: s, rule: rule}
		rule.compare(p)
		for _, r := range p.reports {
			diagnostics = append(diagnostics, r.Diagnostic)
		}
	}
	return diagnostics
}

// lintSide runs the rules' lints on one side, with one walk of its schemas for all of them.
func (s *subject) lintSide(side *definition, rules []*Rule) map[*Rule][]report {
	alone := &subject{Pair: s.Pair, server: s.server, new: side}
	reports := map[*Rule][]report{}
	var visitors []*pass
	for _, rule := range rules {
		p := &pass{subject: alone, rule: rule}
		if rule.lint != nil {
			rule.lint(p)
			reports[rule] = p.reports
		}
		if rule.lintNode != nil {
			visitors = append(visitors, p)
		}
	}
	if len(visitors) == 0 {
		return reports
	}
	for node := range side.Nodes() {
		for _, p := range visitors {
			p.rule.lintNode(p, node)
		}
	}
	for _, p := range visitors {
		reports[p.rule] = p.reports
	}
	return reports
}

// lint marks the faults that the old side had too, since this change is not to blame for them.
func (s *subject) lint(rules ...*Rule) (diagnostics []finding.Diagnostic) {
	now := s.lintSide(s.new, rules)
	mayBeOld := slices.DeleteFunc(slices.Clone(rules), func(rule *Rule) bool {
		return len(now[rule]) == 0 || s.old == nil || s.old.V1beta1 != s.new.V1beta1 && !rule.onlyNew
	})
	before := s.lintSide(s.old, mayBeOld)
	for _, rule := range rules {
		earlier := before[rule]
		for _, r := range now[rule] {
			// Each old fault excuses one new one, so that a second broken rule on a field still counts.
			if same := slices.IndexFunc(earlier, r.isSameFault); same >= 0 {
				earlier, r.Preexisting = slices.Delete(earlier, same, same+1), true
			}
			if !r.Preexisting || !rule.onlyNew {
				diagnostics = append(diagnostics, r.Diagnostic)
			}
		}
	}
	return diagnostics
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
