package gate

import (
	"context"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/rules"
)

// comparison is a pair with what the rules say about it. Its documents are not kept; inventory.Load gets them again.
type comparison = pairing.Compared[compared]

// compared is what is made of a pair's documents.
type compared struct {
	id finding.PairID
	// webhook says that the configuration gives the CRD a conversion webhook.
	webhook bool
	finding.Report
	changes []finding.APIChange
}

// compareAll pairs the CRDs of the changed builds, and runs the rules on each pair.
func (c *check) compareAll(ctx context.Context) (pairing.Matched[compared], error) {
	// The size of the change is known once its builds are done, and so by the first pair.
	keepCRDs := sync.OnceFunc(func() {
		if c.new.KeepsParsed() {
			c.rules.KeepCRDs(inventory.MaxParsed)
		}
	})
	matched, err := pairing.Match(ctx, c.old, c.new, func(pair pairing.Pair, documents inventory.Documents) (compared, error) {
		keepCRDs()
		result := c.compare(pair, documents, c.Policy.HasWebhook(pair.Latest().Name) && c.Cluster == nil, nil)
		result.changes = c.describeChanges(pair, documents)
		return result, nil
	}, c.Progress)
	if err != nil {
		return matched, err
	}
	return matched, c.refuseEmpty(matched)
}

func (c *check) compare(pair pairing.Pair, documents inventory.Documents, webhook bool, focus []finding.Path) compared {
	input := rules.Pair{
		Old: documents.Old, New: documents.New, Relation: pair.Relation, Remains: pair.Remains, OldProblem: pair.OldProblem,
		Webhook: webhook, Oldest: c.Policy.Oldest, DryRun: pair.Latest().DryRun, ListSafe: c.ListSafe,
		Conventions: c.Policy.WantsConventions(), Focus: focus,
	}
	return compared{id: input.ID(), webhook: webhook, Report: c.rules.Check(pair.Content(), input)}
}

func diagnosticsOf(comparisons []comparison) (diagnostics []finding.Diagnostic) {
	for _, c := range comparisons {
		diagnostics = append(diagnostics, c.Value.Diagnostics...)
	}
	return diagnostics
}

// comparisonsWith returns the comparisons that have a matching diagnostic.
func comparisonsWith(comparisons []comparison, matches func(finding.Diagnostic) bool) []comparison {
	return slices.DeleteFunc(slices.Clone(comparisons), func(c comparison) bool { return !slices.ContainsFunc(c.Value.Diagnostics, matches) })
}

// isBystander reports whether a CRD stays as it is in a bundle of which something else changes.
func isBystander(pair pairing.Pair) bool {
	return pair.Old != nil && pair.New != nil && pair.New.IsBundled && pair.Old.File.Path == pair.New.File.Path && pair.Old.Digest == pair.New.Digest
}

// writtenInV1 returns the names of the CRDs with a new copy in apiextensions.k8s.io/v1 that is no fixture.
func writtenInV1(comparisons []comparison) map[string]bool {
	names := map[string]bool{}
	for _, c := range comparisons {
		if c.New != nil && !c.New.IsFixture && c.New.APIVersion == apiextensionsv1.SchemeGroupVersion.String() {
			names[c.New.Name] = true
		}
	}
	return names
}
