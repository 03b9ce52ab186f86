package review

import (
	"cmp"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/report"
)

// topic is something that deserves one review comment: the places where it could go, best first.
type topic []draft

// deservesComment leaves out what the author did not cause or need not act on.
func deservesComment(f finding.Finding) bool {
	return !f.Preexisting && f.Severity != finding.Notice
}

// topicsOf returns what to comment on, worst first. A finding in several copies or
// versions is one topic, unless it has a fix, which each file needs for itself.
func topicsOf(findings []finding.Finding) []topic {
	var fixable, others []finding.Finding
	for _, f := range findings {
		switch {
		case !deservesComment(f):
		case f.Fix != nil:
			fixable = append(fixable, f)
		default:
			others = append(others, f)
		}
	}
	var topics []topic
	for _, group := range report.Fold(others) {
		topics = append(topics, atEachPlace(group))
	}
	for _, joined := range joinAdjacent(fixable) {
		topics = append(topics, topic{joined})
	}
	slices.SortStableFunc(topics, func(a, b topic) int { return cmp.Compare(b.rank(), a.rank()) })
	return topics
}

// maxPlacesTried bounds the work for a finding that is in hundreds of copies.
const maxPlacesTried = 16

func atEachPlace(group report.Group) topic {
	places := group.Places()
	var drafts topic
	for i := range min(len(places), maxPlacesTried) {
		shown := report.Group{Finding: places[i], Others: slices.Concat(places[:i], places[i+1:])}
		drafts = append(drafts, draft{groups: []report.Group{shown}})
	}
	return drafts
}

// joinAdjacent makes one draft of fixes whose lines touch, so that one click applies them all.
func joinAdjacent(fixable []finding.Finding) []draft {
	slices.SortStableFunc(fixable, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.At().File, b.At().File), cmp.Compare(a.Fix.First, b.Fix.First))
	})
	var drafts []draft
	for _, f := range fixable {
		if n := len(drafts) - 1; n < 0 || drafts[n].lead().At().File != f.At().File || drafts[n].fix.Last+1 != f.Fix.First {
			drafts = append(drafts, draft{fix: &finding.Edit{First: f.Fix.First}})
		}
		current := &drafts[len(drafts)-1]
		current.groups = append(current.groups, report.Group{Finding: f})
		current.fix.Last, current.fix.Lines = f.Fix.Last, append(current.fix.Lines, f.Fix.Lines...)
	}
	return drafts
}

// rank is that of the topic's worst severity.
func (t topic) rank() (worst int) {
	for i := range t[0].groups {
		worst = max(worst, t[0].groups[i].Severity.Rank())
	}
	return worst
}
