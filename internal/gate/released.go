package gate

import (
	"context"
	"slices"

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
	tags, err := r.Tags.Names(ctx)
	if err != nil {
		return err
	}
	tag, err := r.Tags.FirstReachable(ctx, r.Policy.Releases(tags))
	if err != nil {
		return err
	}
	if tag == "" {
		r.note("No release tag that matches %q is reachable from the base, so no break is softened.", r.Policy.Released)
		return nil
	}
	return r.compareWithRelease(ctx, tag, broken)
}

func (r *run) compareWithRelease(ctx context.Context, tag string, broken []*comparison) error {
	release, err := r.searchRelease(ctx, tag, broken)
	if err != nil {
		return err
	}
	var pending []*comparison
	original := map[*comparison]*comparison{}
	for _, c := range broken {
		switch released, known := release.CopyOf(c.Earliest()); {
		case !known:
		case released == nil:
			markUnreleased(c, tag, nil)
		case c.New != nil:
			againstRelease := &comparison{Pair: pairing.Pair{Old: released, New: c.New}, webhook: c.webhook}
			pending, original[againstRelease] = append(pending, againstRelease), c
		}
	}
	return reread(ctx, pending, func(c *comparison, documents pairing.Documents) {
		r.compare(c, documents)
		if !slices.ContainsFunc(c.findings, isFailedComparison) && !slices.ContainsFunc(documents.Old.Templated, mayHideFields) {
			markUnreleased(original[c], tag, c.findings)
		}
		r.noteRefusedUpgrades(original[c], tag, c.findings)
	})
}

func (r *run) searchRelease(ctx context.Context, tag string, broken []*comparison) (pairing.Release, error) {
	tree, err := r.Tags.Tree(ctx, tag)
	if err != nil {
		return pairing.Release{}, err
	}
	files, err := source.Open(ctx, tree, "release "+tag, nil)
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

// markUnreleased marks the comparison's breaks that have no counterpart among the findings against the release.
func markUnreleased(c *comparison, tag string, againstRelease []finding.Finding) {
	for i := range c.findings {
		f := &c.findings[i]
		if isBreak(*f) && !slices.ContainsFunc(againstRelease, func(other finding.Finding) bool { return isSameBreak(*f, other) }) {
			f.Unreleased = tag
		}
	}
}

// isSameBreak goes by place and not by rule, since another past can make another rule of the same change.
func isSameBreak(f, other finding.Finding) bool {
	isOfWholeCRD := f.Version == "" && f.Path == ""
	return isBreak(other) && other.Version == f.Version && other.Path == f.Path && (!isOfWholeCRD || other.Rule == f.Rule)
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
