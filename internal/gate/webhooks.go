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
		if patch := found.webhooks[c.either().name]; patch != "" {
			c.webhook, patched = true, append(patched, c)
			// kubebuilder scaffolds such patches, and a kustomization need not list them.
			r.note("%s needs the conversion webhook of %s to keep its fields. Make sure that this patch is applied.",
				c.either().name, prefixed(r.NewPrefix, patch))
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
