package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
)

// skip lists a file, by its name in the result, as not checked. Workers may call it, but not from within record.
func (r *run) skip(name, reason string) {
	r.record(func() { r.result.Skipped = append(r.result.Skipped, finding.Skipped{File: name, Reason: reason}) })
}

// note adds a sentence about the run. Workers may call it, but not from within record.
func (r *run) note(format string, args ...any) {
	r.record(func() { r.result.Notes = append(r.result.Notes, fmt.Sprintf(format, args...)) })
}

// conclude puts the result in an order that does not depend on the workers, and applies the policy.
func (r *run) conclude() *finding.Result {
	result := r.result
	result.Notes = slices.Compact(slices.Sorted(slices.Values(result.Notes)))
	result.CRDs += len(r.comparisons)
	for _, c := range r.comparisons {
		result.Findings = append(result.Findings, c.findings...)
	}
	r.Policy.Apply(&result)
	result.Findings, result.Accepted = sortedOnce(result.Findings), sortedOnce(result.Accepted)

	result.Skipped = append([]finding.Skipped{}, result.Skipped...)
	slices.SortFunc(result.Skipped, func(a, b finding.Skipped) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Reason, b.Reason))
	})
	return &result
}

// sortedOnce keeps the worst report of each fault. A copy that outlives others is compared with each of them, and may be with its own past too.
func sortedOnce(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, compareFindings)
	return slices.CompactFunc(findings, func(a, b finding.Finding) bool { return compareFaults(a, b) == 0 })
}

// compareFindings puts the worst first of those that report one fault.
func compareFindings(a, b finding.Finding) int {
	return cmp.Or(
		compareFaults(a, b),
		cmp.Compare(b.Severity.Rank(), a.Severity.Rank()),
		strings.Compare(a.OtherFile(), b.OtherFile()),
		cmp.Compare(a.Old.Line, b.Old.Line),
	)
}

func compareFaults(a, b finding.Finding) int {
	return cmp.Or(
		strings.Compare(a.At().File, b.At().File),
		cmp.Compare(a.At().Line, b.At().Line),
		strings.Compare(a.CRD, b.CRD),
		strings.Compare(a.Version, b.Version),
		strings.Compare(a.Path, b.Path),
		strings.Compare(a.Rule, b.Rule),
		strings.Compare(a.Message, b.Message),
	)
}
