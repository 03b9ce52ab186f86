package gate

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/rules"
)

// applyWebhookPatches checks again the CRDs whose findings take for granted that there
// is no conversion webhook, if a patch somewhere in the new tree gives them one.
func (r *run) applyWebhookPatches(ctx context.Context) error {
	doubtful, wanted := r.comparisonsWith(assumesNoWebhook)
	found, err := r.new.search(ctx, r.new.filesWhere(func(string) bool { return true }), wanted)
	if err != nil {
		return err
	}
	var patched []*comparison
	for _, c := range doubtful {
		if c.webhook = found.webhooks[c.either().name]; c.webhook {
			patched = append(patched, c)
		}
	}
	return reread(ctx, patched, r.compare)
}

func assumesNoWebhook(f finding.Finding) bool {
	rule, ok := rules.Lookup(f.Rule)
	return ok && rule.AssumesNoWebhook
}

// comparisonsWith returns the comparisons that have a matching finding, and a place of each.
func (r *run) comparisonsWith(matches func(finding.Finding) bool) (comparisons []*comparison, places []*place) {
	for _, c := range r.comparisons {
		if slices.ContainsFunc(c.findings, matches) {
			comparisons, places = append(comparisons, c), append(places, c.either())
		}
	}
	return comparisons, places
}
