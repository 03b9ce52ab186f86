// Package report renders a result as text, JSON, SARIF, Markdown or workflow commands.
package report

import (
	"cmp"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
)

// Group is one finding as people see it: the same fault in every copy and version that has it.
type Group struct {
	// Finding is the place that is shown in full.
	finding.Finding
	// Others are the remaining places.
	Others []finding.Finding
}

// Places returns every finding of the group, the shown one first.
func (g *Group) Places() []finding.Finding {
	return append([]finding.Finding{g.Finding}, g.Others...)
}

// sameness holds what findings must share to read as one.
type sameness struct {
	rule, crd, path, message string
	unreleased, reason       string
	severity                 finding.Severity
	preexisting              bool
}

// Fold groups the findings that differ only in file or version, worst first.
// Groups of equal weight keep the order of the findings.
func Fold(findings []finding.Finding) []Group {
	var groups []Group
	index := map[sameness]int{}
	for _, f := range findings {
		key := sameness{f.Rule, f.CRD, f.Path, f.Message, f.Unreleased, f.Reason, f.Severity, f.Preexisting}
		i, seen := index[key]
		if !seen {
			index[key] = len(groups)
			groups = append(groups, Group{Finding: f})
			continue
		}
		group := &groups[i]
		if group.Witness == nil && f.Witness != nil {
			group.Finding, f = f, group.Finding
		}
		group.Others = append(group.Others, f)
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(
			cmp.Compare(b.Severity.Rank(), a.Severity.Rank()),
			cmp.Compare(urgency(&b.Finding), urgency(&a.Finding)),
		)
	})
	return groups
}

// urgency orders findings of one severity: breaks lead, and faults that the change did not bring trail.
func urgency(f *finding.Finding) int {
	switch {
	case f.Preexisting:
		return -1
	case f.Category == finding.Breaking:
		return 1
	}
	return 0
}

// splitOldNotices takes off the end of folded groups those that are too slight
// and too old to spend a reader's time on. A third of all CRD files have some.
func splitOldNotices(groups []Group) (others, oldNotices []Group) {
	first := slices.IndexFunc(groups, func(g Group) bool { return g.Preexisting && g.Severity == finding.Notice })
	if first < 0 {
		return groups, nil
	}
	return groups[:first], groups[first:]
}
