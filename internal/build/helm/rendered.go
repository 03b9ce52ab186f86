package helm

import (
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/helm/engine"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/source"
)

// renderedCRD is one side of a CRD that Helm rendered. The zero value is that of a side which did not render it.
type renderedCRD struct {
	*engine.CRD
	origin *member
}

// renderedPair is both sides of a CRD.
type renderedPair struct {
	old, new renderedCRD
}

// isGuessed reports whether a side depends on what its release lacks, so that the templates' own text says more.
func (p *renderedPair) isGuessed(releases engine.Releases) bool {
	isUnknown := func(side renderedCRD, release *engine.Release) bool {
		return side.CRD == nil && release != nil && len(release.Unsure) > 0 || side.CRD != nil && side.Guess == engine.Spec
	}
	return isUnknown(p.old, releases.Old) || isUnknown(p.new, releases.New)
}

// noteSameCRDs says that a chart was rendered when no CRD of it is left to compare, as after a bump of its version.
func (u *upgrade) noteSameCRDs(releases engine.Releases, pairs []*renderedPair) {
	if u.old == nil || u.new == nil || len(releases.New.CRDs) == 0 {
		return
	}
	isSameFile := func(before, after engine.CRD) bool {
		return before.Name == after.Name && before.Role == after.Role && isUnchanged(u.old.memberCalled(before.Path), u.new.memberCalled(after.Path))
	}
	differs := func(p *renderedPair) bool {
		return p.old.CRD == nil || p.new.CRD == nil || !isUnchanged(p.old.origin, p.new.origin) || !isSameButForLabels(p.old.CRD, p.new.CRD)
	}
	if slices.EqualFunc(releases.Old.CRDs, releases.New.CRDs, isSameFile) && !slices.ContainsFunc(pairs, differs) {
		u.report.Note("%s: the chart was rendered, and its CRDs are the same as before, labels aside.", u.new.location().File)
	}
}

func (u *upgrade) pairRendered(releases engine.Releases) (pairs []*renderedPair) {
	byName := map[string]*renderedPair{}
	collect := func(c *chart, release *engine.Release, side func(*renderedPair) *renderedCRD) {
		for i := 0; release != nil && i < len(release.CRDs); i++ {
			crd := &release.CRDs[i]
			if crd.Role == engine.Unrendered {
				continue
			}
			if byName[crd.Name] == nil {
				byName[crd.Name] = &renderedPair{}
				pairs = append(pairs, byName[crd.Name])
			}
			*side(byName[crd.Name]) = renderedCRD{crd, c.originOf(crd)}
		}
	}
	collect(u.old, releases.Old, func(p *renderedPair) *renderedCRD { return &p.old })
	// A CRD that only an installation renders still changes for those who install it.
	collect(u.new, releases.Fresh, func(p *renderedPair) *renderedCRD { return &p.new })
	collect(u.new, releases.New, func(p *renderedPair) *renderedCRD { return &p.new })

	return pairs
}

// aligned returns the pair in a form in which its two sides differ only where the CRD does.
func (u *upgrade) aligned(p renderedPair) renderedPair {
	switch {
	case p.old.CRD == nil:
		p.old = p.new.inUnchangedFileOf(u.old)
	case p.new.CRD == nil:
		p.new = p.old.inUnchangedFileOf(u.new)
	default:
		// The chart may take the CRD from another of several files, neither of which changed. The two renderings then meet in one.
		if twin := u.old.member(p.new.origin.name); twin != nil && u.new.member(p.old.origin.name).spellsOut(p.old.Name) {
			p.old.origin = twin
		}
		if isSameButForLabels(p.old.CRD, p.new.CRD) {
			p.old.CRD = p.new.CRD
		}
	}
	return p
}

// inUnchangedFileOf returns the rendering as that of the other chart, if that has the same file and only switches the CRD off.
func (r renderedCRD) inUnchangedFileOf(other *chart) renderedCRD {
	if twin := other.member(r.origin.name); isUnchanged(twin, r.origin) && twin.spellsOut(r.Name) {
		return renderedCRD{r.CRD, twin}
	}
	return renderedCRD{}
}

// outputs returns the files in which each side's CRDs are written. A file carries what Helm rendered wherever that shows more than its text.
func (u *upgrade) outputs(releases, switchedOn engine.Releases) (before, after build.Output) {
	texts, isComputed := map[*member][]string{}, map[string]bool{}
	isWhole := (u.old == nil || releases.Old.IsWhole()) && (u.new == nil || releases.New.IsWhole())
	// Like is compared with like, so neither side counts as rendered unless both are.
	if u.renders(releases) {
		pairs, offPairs := u.pairRendered(releases), u.pairRendered(switchedOn)
		if isWhole && u.latest().move == nil {
			u.noteSameCRDs(releases, slices.Concat(pairs, offPairs))
		}
		pairs = slices.DeleteFunc(pairs, func(p *renderedPair) bool { return p.isGuessed(releases) })
		offPairs = slices.DeleteFunc(offPairs, func(p *renderedPair) bool { return p.isGuessed(switchedOn) })
		for _, p := range withSwitchedOn(pairs, offPairs) {
			p := u.aligned(*p)
			for _, side := range []renderedCRD{p.old, p.new} {
				if m := side.origin; m != nil {
					texts[m] = append(texts[m], side.Text)
					isComputed[m.name] = isComputed[m.name] || !source.IsManifestName(m.file.Path) || !m.hasVerbatim(side.CRD)
				}
			}
		}
	}
	outputOf := func(c *chart) build.Output {
		output := build.Output{IsIncomplete: !isWhole && !u.isLibrary()}
		for i := 0; c != nil && i < len(c.members); i++ {
			m := c.members[i]
			f := &build.File{File: m.file, Key: m.name, Via: m.path, Archive: m.archive, ListedAt: c.location()}
			switch isManifest := source.IsManifestName(m.name); {
			case m.move != nil || c == u.old && u.isStillWanted(m):
				continue
			case isComputed[m.name] || m.statesCRD && m.isTemplate() && !isManifest:
				f.Built = builtFrom(texts[m])
			case !m.statesCRD || !isManifest:
				continue
			}
			output.Files = append(output.Files, f)
		}
		return output
	}
	return outputOf(u.old), outputOf(u.new)
}

func builtFrom(rendered []string) *build.Built {
	return build.NewBuilt([]byte(strings.Join(rendered, "\n---\n")), func(written *crdfile.File, data []byte) *crdfile.File {
		return written.WithRendering(data, rendered)
	})
}

func isUnchanged(before, after *member) bool {
	return before != nil && after != nil && before.file.Path == after.file.Path && before.file.Hash() == after.file.Hash()
}

func (c *chart) releaseOf(rendered *engine.Release) *build.Release {
	// Only a dependency can bring CRDs that we have not seen.
	release := &build.Release{Name: c.metadata.Name, At: c.location(), IsChart: true, IsWhole: len(rendered.Missing) == 0 && c.lacks == ""}
	for _, m := range c.members {
		if _, isUnsure := rendered.Unsure[m.file.Name()]; isUnsure && c.mayYieldCRD(m) {
			release.IsWhole = false
		}
	}
	for _, crd := range rendered.CRDs {
		if crd.Role == engine.Unrendered {
			release.OnInstall = append(release.OnInstall, crd.Name)
		} else {
			release.Applied = append(release.Applied, crd.Name)
		}
	}
	return release
}
