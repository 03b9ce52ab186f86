package gate

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/chart"
	"github.com/crdgate/crdgate/internal/chart/helm"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/rules"
)

// renderCharts checks the touched charts as releases, and gives their rendered CRDs to the stages that follow.
func (r *run) renderCharts(ctx context.Context) error {
	report, err := chart.Render(ctx, r.diff, r.Policy, helm.DefaultLimits)
	r.result.Findings = append(r.result.Findings, report.Findings...)
	r.result.Skipped = append(r.result.Skipped, report.Skipped...)
	r.result.Notes = append(r.result.Notes, report.Notes...)
	return err
}

// dropChartRepeats keeps one finding for a fault that both Helm and the reading of the files have found.
func (r *run) dropChartRepeats(context.Context) error {
	if !slices.ContainsFunc(r.result.Findings, rules.MayRepeat) {
		return nil
	}
	all := slices.Clone(r.result.Findings)
	for _, c := range r.comparisons {
		all = append(all, c.findings...)
	}
	aboutCharts := slices.DeleteFunc(slices.Clone(all), func(f finding.Finding) bool { return !rules.MayRepeat(f) })
	isRepeat := func(found finding.Finding) bool {
		others := aboutCharts
		if rules.MayRepeat(found) {
			others = all
		}
		return slices.ContainsFunc(others, func(other finding.Finding) bool { return rules.Repeats(&found, &other) })
	}
	r.result.Findings = slices.DeleteFunc(r.result.Findings, isRepeat)
	for _, c := range r.comparisons {
		c.findings = slices.DeleteFunc(c.findings, isRepeat)
	}
	return nil
}
