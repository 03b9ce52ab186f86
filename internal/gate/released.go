package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/rules"
)

// softenUnreleased turns into notices the breaks that are none against the last release.
func (r *run) softenUnreleased(ctx context.Context) error {
	if r.Released == nil {
		if r.Policy.Released != "" && r.Old != nil {
			r.note("No release tag that matches %q is reachable from the base, so no break is softened.", r.Policy.Released)
		}
		return nil
	}
	broken, _ := r.comparisonsWith(isBreak)
	if len(broken) == 0 {
		return nil
	}
	shipped, err := r.findInRelease(ctx, broken)
	if err != nil {
		return err
	}

	var pending []*comparison
	original := map[*comparison]*comparison{}
	for _, c := range broken {
		released := releasedCopy(c.past(), shipped.copies.of(c.past()))
		switch {
		case shipped.unreadable[c.past().file.Path]:
		case released == nil:
			r.soften(c, nil)
		case c.new != nil:
			againstRelease := &comparison{pair: pair{old: released, new: c.new}, webhook: c.webhook}
			pending, original[againstRelease] = append(pending, againstRelease), c
		}
	}
	return reread(ctx, pending, func(c *comparison, before, after *manifest.Document) {
		r.compare(c, before, after)
		if !slices.ContainsFunc(c.findings, isFailedComparison) && !slices.ContainsFunc(before.Templated, mayHideFields) {
			r.soften(original[c], c.findings)
		}
		r.noteRefusedUpgrades(original[c], c.findings)
	})
}

// noteRefusedUpgrades speaks up when a version goes that the base no longer stores, but the last release does.
func (r *run) noteRefusedUpgrades(c *comparison, againstRelease []finding.Finding) {
	for _, refusal := range againstRelease {
		isMilder := func(f finding.Finding) bool { return isSameBreak(refusal, f) && f.Rule != refusal.Rule }
		if refusal.Rule != rules.CRDUpdateRefused.Name || !slices.ContainsFunc(c.findings, isMilder) {
			continue
		}
		r.record(func() {
			r.note("%s stores %s as %s, so its clusters would refuse this CRD. Release the new storage version first.",
				r.ReleaseName, refusal.CRD, refusal.Version)
		})
	}
}

// findInRelease looks for each CRD at its old path, and through the whole release only if one is not there.
func (r *run) findInRelease(ctx context.Context, broken []*comparison) (sightings, error) {
	release, err := listSide(ctx, r.Released, "release "+r.ReleaseName)
	if err != nil {
		return sightings{}, err
	}
	var wanted []*place
	oldPaths := map[string]bool{}
	for _, c := range broken {
		wanted = append(wanted, c.past())
		oldPaths[c.past().file.Path] = true
	}
	found, err := release.search(ctx, release.filesWhere(func(name string) bool { return oldPaths[name] }), wanted)
	isElsewhere := func(p *place) bool { return len(inSameFile(p, found.copies.of(p))) == 0 }
	if err != nil || !slices.ContainsFunc(wanted, isElsewhere) {
		return found, err
	}
	return release.search(ctx, release.filesWhere(func(name string) bool { return oldPaths[name] || r.scope.admits(name) }), wanted)
}

// releasedCopy prefers the CRD's own file to a copy with the same content, since each channel has its own past.
func releasedCopy(p *place, copies []*place) *place {
	return cmp.Or(closest(p, inSameFile(p, copies)), closest(p, copies))
}

func inSameFile(p *place, copies []*place) []*place {
	return slices.DeleteFunc(slices.Clone(copies), func(other *place) bool { return other.file.Path != p.file.Path })
}

// soften marks the comparison's breaks that have no counterpart among the findings against the release.
func (r *run) soften(c *comparison, againstRelease []finding.Finding) {
	for i := range c.findings {
		f := &c.findings[i]
		if isBreak(*f) && !slices.ContainsFunc(againstRelease, func(other finding.Finding) bool { return isSameBreak(*f, other) }) {
			f.Unreleased = r.ReleaseName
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
