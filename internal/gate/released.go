package gate

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// findUnreleased finds the breaks that are none against the last release, and the changes that are worse against it.
// It asks for the tags only once there is a break or a step in the life of a version, so that most changes spend nothing on them.
func (c *check) findUnreleased(ctx context.Context, comparisons []comparison) (found evidence, _ error) {
	broken := comparisonsWith(comparisons, rules.DependsOnRelease)
	if c.Policy.Released == "" || c.Tags == nil || len(broken) == 0 {
		return found, nil
	}
	tags, err := c.lastReleases(ctx, &found.Report)
	if err != nil || len(tags) == 0 {
		return found, err
	}
	// A break is unreleased until one of the releases says otherwise, or cannot tell.
	found.Unreleased = map[finding.ChangeID]string{}
	for _, d := range diagnosticsOf(broken) {
		found.Unreleased[d.ChangeID] = tags[0]
	}
	for _, tag := range tags {
		answers, err := c.compareWithRelease(ctx, tag, broken)
		if err != nil {
			return found, err
		}
		for _, answer := range answers {
			found.Diagnose(answer.worse...)
			for _, d := range answer.worse {
				delete(found.Unreleased, d.ChangeID)
			}
			for _, change := range answer.shipped {
				delete(found.Unreleased, change)
			}
		}
	}
	return found, nil
}

// lastReleases returns the tags to compare with, or notes why there is none. The highest release is always one,
// since most projects tag on release branches. A base other than the default branch has its own last release first.
func (c *check) lastReleases(ctx context.Context, report *finding.Report) ([]string, error) {
	names, err := c.Tags.Names(ctx)
	if err != nil {
		return nil, err
	}
	releases, err := c.beforeChange(ctx, c.Policy.Releases(names))
	if err != nil {
		return nil, err
	}
	if len(releases) == 0 {
		report.Note("No release tag matches %q, so no break is softened.", c.Policy.Released)
		return nil, nil
	}
	missed, err := c.beforeChange(ctx, c.Policy.MissedReleases(names, releases[0]))
	if err != nil {
		return nil, err
	}
	if len(missed) > 0 {
		report.Note("The tag %s is higher than %s and differs from %q only by a v, so no break is softened.", missed[0], releases[0], c.Policy.Released)
		return nil, nil
	}
	if c.Tags.BaseIsDefaultBranch(ctx) {
		return releases[:1], nil
	}
	own, err := c.Tags.FirstReachable(ctx, releases)
	if err != nil {
		return nil, err
	}
	if own == "" {
		report.Note("The base is not the default branch and can reach no release tag that matches %q, so no break is softened.", c.Policy.Released)
		return nil, nil
	}
	return slices.Compact([]string{own, releases[0]}), nil
}

// beforeChange drops the highest tags for as long as they already contain the change, which is never a break against itself.
func (c *check) beforeChange(ctx context.Context, tags []string) ([]string, error) {
	for i, tag := range tags {
		if holds, err := c.Tags.HoldsChange(ctx, tag); err != nil || !holds {
			return tags[i:], err
		}
	}
	return nil, nil
}

// releaseAnswer is what a release says about the breaks of one pair.
type releaseAnswer struct {
	// shipped are the changes that are, or may be, breaks against the release too.
	shipped []finding.ChangeID
	// worse are the faults that only the clusters of the release meet.
	worse []finding.Diagnostic
}

func (c *check) compareWithRelease(ctx context.Context, tag string, broken []comparison) ([]releaseAnswer, error) {
	release, err := c.searchRelease(ctx, tag, broken)
	if err != nil {
		return nil, err
	}
	var unsoftened releaseAnswer
	var sinceRelease []comparison
	for _, own := range broken {
		copies, known := release.CopiesOf(own.Earliest())
		if !known || own.New == nil && len(copies) > 0 {
			for _, d := range own.Value.Diagnostics {
				unsoftened.shipped = append(unsoftened.shipped, d.ChangeID)
			}
			continue
		}
		for _, released := range copies {
			sinceRelease = append(sinceRelease, comparison{Pair: pairing.Pair{Sides: inventory.Sides{Old: released, New: own.New}}, Value: own.Value})
		}
	}
	answers, err := inventory.Load(ctx, sinceRelease, func(since comparison, documents inventory.Documents) (releaseAnswer, error) {
		own := since.Value.Diagnostics
		againstRelease := c.compare(since.Pair, documents, since.Value.webhook, rules.FocusOf(own)).Diagnostics
		return releaseAnswer{rules.Shipped(own, againstRelease, documents.Old), rules.SinceRelease(own, againstRelease, tag)}, nil
	})
	return append(answers, unsoftened), err
}

func (c *check) searchRelease(ctx context.Context, tag string, broken []comparison) (pairing.Release, error) {
	tree, err := c.Tags.Tree(ctx, tag)
	if err != nil {
		return pairing.Release{}, err
	}
	side, err := source.Open(ctx, tree, "release "+tag, nil)
	if err != nil {
		return pairing.Release{}, err
	}
	var wanted []*inventory.Entry
	for _, own := range broken {
		wanted = append(wanted, own.Earliest())
	}
	return pairing.SearchRelease(ctx, c.old.Like(side), wanted)
}
