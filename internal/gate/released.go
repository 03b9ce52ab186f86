package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// markUnreleased marks the breaks that are none against the last release.
// It asks for the tags only once there is a break, so that most changes spend nothing on them.
func (r *run) markUnreleased(ctx context.Context) error {
	broken := r.comparisonsWith(isBreak)
	if r.Policy.Released == "" || r.Tags == nil || len(broken) == 0 {
		return nil
	}
	tags, err := r.lastReleases(ctx)
	if err != nil || len(tags) == 0 {
		return err
	}
	// A break is unreleased until one of the releases says otherwise, or cannot tell.
	shipped := map[*finding.Finding]bool{}
	for _, tag := range tags {
		if err := r.compareWithRelease(ctx, tag, broken, shipped); err != nil {
			return err
		}
	}
	for _, c := range broken {
		for i := range c.findings {
			if f := &c.findings[i]; isBreak(*f) && !shipped[f] {
				f.Unreleased = tags[0]
			}
		}
	}
	return nil
}

// lastReleases returns the tags to compare with, or notes why there is none. The highest release is always one,
// since most projects tag on release branches. A base other than the default branch has its own last release first.
func (r *run) lastReleases(ctx context.Context) ([]string, error) {
	names, err := r.Tags.Names(ctx)
	if err != nil {
		return nil, err
	}
	releases := r.Policy.Releases(names)
	if len(releases) == 0 {
		r.note("No release tag matches %q, so no break is softened.", r.Policy.Released)
		return nil, nil
	}
	if r.Tags.BaseIsDefaultBranch(ctx) {
		return releases[:1], nil
	}
	own, err := r.Tags.FirstReachable(ctx, releases)
	if err != nil {
		return nil, err
	}
	if own == "" {
		r.note("The base is not the default branch and can reach no release tag that matches %q, so no break is softened.", r.Policy.Released)
		return nil, nil
	}
	return slices.Compact([]string{own, releases[0]}), nil
}

// compareWithRelease adds to shipped the breaks that are, or may be, breaks against the release too.
func (r *run) compareWithRelease(ctx context.Context, tag string, broken []*comparison, shipped map[*finding.Finding]bool) error {
	release, err := r.searchRelease(ctx, tag, broken)
	if err != nil {
		return err
	}
	addShipped := func(c *comparison, isShipped func(finding.Finding) bool) {
		for i, f := range c.findings {
			shipped[&c.findings[i]] = shipped[&c.findings[i]] || isShipped(f)
		}
	}
	var pending []*comparison
	original := map[*comparison]*comparison{}
	for _, c := range broken {
		copies, known := release.CopiesOf(c.Earliest())
		if !known || c.New == nil && len(copies) > 0 {
			addShipped(c, isBreak)
			continue
		}
		for _, released := range copies {
			againstRelease := &comparison{Pair: pairing.Pair{Old: released, New: c.New}, webhook: c.webhook}
			pending, original[againstRelease] = append(pending, againstRelease), c
		}
	}
	return reread(ctx, pending, func(c *comparison, documents pairing.Documents) {
		r.compare(c, documents)
		r.noteRefusedUpgrades(original[c], tag, c.findings)
		isInDoubt := slices.ContainsFunc(c.findings, isFailedComparison) || slices.ContainsFunc(documents.Old.Templated, mayHideFields)
		r.record(func() {
			addShipped(original[c], func(f finding.Finding) bool {
				return isInDoubt || slices.ContainsFunc(c.findings, func(other finding.Finding) bool { return isSameBreak(f, other) || mayContain(other, f) })
			})
		})
	})
}

func (r *run) searchRelease(ctx context.Context, tag string, broken []*comparison) (pairing.Release, error) {
	tree, err := r.Tags.Tree(ctx, tag)
	if err != nil {
		return pairing.Release{}, err
	}
	files, err := r.diff.Scope.Open(ctx, source.Side{Tree: tree}, "release "+tag)
	if err != nil {
		return pairing.Release{}, err
	}
	var wanted []*pairing.Copy
	for _, c := range broken {
		wanted = append(wanted, c.Earliest())
	}
	return pairing.SearchRelease(ctx, files, r.diff.Scope, wanted)
}

// noteRefusedUpgrades speaks up when a version goes that the base no longer stores, but the last release does.
func (r *run) noteRefusedUpgrades(c *comparison, tag string, againstRelease []finding.Finding) {
	for _, refusal := range againstRelease {
		isMilder := func(f finding.Finding) bool { return isSameBreak(refusal, f) && f.Rule != refusal.Rule }
		if refusal.Rule == rules.CRDUpdateRefused.Name && slices.ContainsFunc(c.findings, isMilder) {
			r.note("%s stores %s as %s, so its clusters would refuse this CRD. Release the new storage version first.", tag, refusal.CRD, refusal.Version)
		}
	}
}

// isSameBreak goes by place and not by rule, since another past can make another rule of the same change.
func isSameBreak(f, other finding.Finding) bool {
	isOfWholeCRD := f.Version == "" && f.Path == ""
	return isBreak(other) && other.Version == f.Version && other.Path == f.Path && (!isOfWholeCRD || other.Rule == f.Rule)
}

// mayContain reports whether a break of an object may include that of a field below it, as when the object's fields are pruned.
func mayContain(outer, f finding.Finding) bool {
	rest, isBelow := strings.CutPrefix(f.Path, strings.TrimSuffix(outer.Path, "."))
	isBelow = isBelow && outer.Path != "" && strings.IndexAny(rest, ".[") == 0
	isOpenEnded := outer.Proof == finding.Undecided || outer.Witness != nil && outer.Witness.Effect == finding.Pruned
	return isBreak(outer) && outer.Version == f.Version && isBelow && isOpenEnded
}

func isBreak(f finding.Finding) bool {
	return f.Category == finding.Breaking
}

func isFailedComparison(f finding.Finding) bool {
	return f.Rule == rules.OldSideUnreadable.Name || f.Rule == rules.CheckFailed.Name
}

// mayHideFields reports whether a templated part of a release could have shipped what is not seen in it.
func mayHideFields(templated manifest.Path) bool {
	return len(templated) > 1 && templated[0] == "spec" && (templated[1] == "versions" || templated[1] == "validation")
}
