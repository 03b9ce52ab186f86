package gate

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/rules"
)

// comparison is a pair with its findings. Its documents are not kept; reread gets them again.
type comparison struct {
	pairing.Pair
	// webhook says that a patch gives the CRD a conversion webhook.
	webhook  bool
	findings []finding.Finding
	changes  []finding.APIChange
}

// compare sets the comparison's findings.
func (r *run) compare(c *comparison, documents pairing.Documents) {
	switch {
	case c.Fixture != nil:
		c.findings = []finding.Finding{rules.DeletedButForFixture(documents.Old, c.Fixture.File.Name())}
		return
	case c.Remnant != nil:
		c.findings = []finding.Finding{rules.MadePartial(c.Old.Name, c.Remnant.File, c.Remnant.Partial)}
		return
	}
	c.findings = r.checker.findings(c.Pair, rules.Pair{
		Old: documents.Old, New: documents.New, OldProblem: c.OldProblem,
		Webhook: r.hasWebhook(c),
		Oldest:  r.Policy.Oldest,
	})
	switch {
	case c.Survivor:
		c.findings = rules.AgainstSurvivor(documents.Old, c.findings)
	case c.NewCopy:
		c.findings = rules.AgainstOriginal(documents.Old, c.Elsewhere, c.findings)
	}
}

// hasWebhook reports whether a patch or the configuration gives the CRD a conversion webhook.
func (r *run) hasWebhook(c *comparison) bool {
	return c.webhook || r.Policy.HasWebhook(c.Latest().Name)
}

// comparisonsWith returns the comparisons that have a matching finding.
func (r *run) comparisonsWith(matches func(finding.Finding) bool) []*comparison {
	return slices.DeleteFunc(slices.Clone(r.comparisons), func(c *comparison) bool { return !slices.ContainsFunc(c.findings, matches) })
}

// reread reads the documents of each comparison again for work, which it calls concurrently.
func reread(ctx context.Context, comparisons []*comparison, work func(*comparison, pairing.Documents)) error {
	return pairing.Reread(ctx, pairsOf(comparisons), func(at int, documents pairing.Documents) { work(comparisons[at], documents) })
}

func pairsOf(comparisons []*comparison) []pairing.Pair {
	pairs := make([]pairing.Pair, len(comparisons))
	for i, c := range comparisons {
		pairs[i] = c.Pair
	}
	return pairs
}
