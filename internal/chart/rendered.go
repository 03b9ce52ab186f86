package chart

import (
	"slices"

	"github.com/crdgate/crdgate/internal/chart/helm"
	"github.com/crdgate/crdgate/internal/source"
)

// renderedCRD is one side of a CRD that Helm rendered. The zero value is that of a side which did not render it.
type renderedCRD struct {
	*helm.CRD
	origin *member
}

// renderedPair is both sides of a CRD.
type renderedPair struct {
	old, new renderedCRD
	// isSwitched says that the chart takes the CRD from another of several files that have it.
	isSwitched bool
}

// addRendered gives the rendered CRDs to their files, wherever that shows more than reading the files does.
func (u *upgrade) addRendered(outcome helm.Outcome) {
	if u.old != nil && !outcome.Old.Renders() || u.new != nil && !outcome.New.Renders() {
		return
	}
	pairs := u.pairRendered(outcome)
	u.noteSameCRDs(outcome, pairs)
	// A file gets all of its CRDs or none, and on both sides, so that like is compared with like.
	chosen := map[string]bool{}
	for grown := true; grown; {
		grown = false
		for _, p := range pairs {
			names := p.originNames()
			if slices.ContainsFunc(names, func(name string) bool { return chosen[name] }) || u.needsRendering(p) {
				for _, name := range names {
					grown, chosen[name] = grown || !chosen[name], true
				}
			}
		}
	}

	texts := map[*member][]string{}
	for _, p := range pairs {
		if !chosen[p.originNames()[0]] {
			continue
		}
		if p.new.CRD != nil {
			texts[p.new.origin] = append(texts[p.new.origin], p.new.Text)
		}
		if p.old.CRD != nil && p.new.CRD != nil && isSameButForLabels(p.old.CRD, p.new.CRD) {
			texts[p.old.origin] = append(texts[p.old.origin], p.new.Text)
		} else if p.old.CRD != nil {
			texts[p.old.origin] = append(texts[p.old.origin], p.old.Text)
		}
	}
	for _, c := range u.sides() {
		for _, m := range c.members {
			if chosen[m.name] && !u.isLeftAlone(c, m) {
				file, crds := m.file, texts[m]
				u.additions = append(u.additions, func() { file.AddRendered(crds...) })
			}
		}
	}
}

// noteSameCRDs says that a chart was rendered when no CRD of it is left to compare, as after a bump of its version.
func (u *upgrade) noteSameCRDs(outcome helm.Outcome, pairs []*renderedPair) {
	if u.old == nil || u.new == nil || len(outcome.New.CRDs) == 0 {
		return
	}
	isSameFile := func(before, after helm.CRD) bool {
		return before.Name == after.Name && before.Role == after.Role && isUnchanged(u.old.memberCalled(before.Path), u.new.memberCalled(after.Path))
	}
	differs := func(p *renderedPair) bool {
		return p.old.CRD == nil || p.new.CRD == nil || !isUnchanged(p.old.origin, p.new.origin) || !isSameButForLabels(p.old.CRD, p.new.CRD)
	}
	if slices.EqualFunc(outcome.Old.CRDs, outcome.New.CRDs, isSameFile) && !slices.ContainsFunc(pairs, differs) {
		u.report.Notes = append(u.report.Notes, u.new.location().File+": the chart was rendered, and its CRDs are the same as before, labels aside.")
	}
}

// addHelpers has the CRDs in files such as _crds.tpl read too, also those that nothing renders.
func (u *upgrade) addHelpers() {
	for _, c := range u.sides() {
		for _, m := range c.members {
			if file := m.file; m.statesCRD && m.isTemplate() && !source.IsManifestName(m.name) && !u.isLeftAlone(c, m) {
				u.additions = append(u.additions, func() { file.AddRendered() })
			}
		}
	}
}

func (u *upgrade) pairRendered(outcome helm.Outcome) (pairs []*renderedPair) {
	byName := map[string]*renderedPair{}
	collect := func(c *chart, release *helm.Release, side func(*renderedPair) *renderedCRD) {
		for i := 0; release != nil && i < len(release.CRDs); i++ {
			crd := &release.CRDs[i]
			if crd.Role == helm.Unrendered {
				continue
			}
			if byName[crd.Name] == nil {
				byName[crd.Name] = &renderedPair{}
				pairs = append(pairs, byName[crd.Name])
			}
			*side(byName[crd.Name]) = renderedCRD{crd, c.originOf(crd)}
		}
	}
	collect(u.old, outcome.Old, func(p *renderedPair) *renderedCRD { return &p.old })
	// A CRD that only an installation renders still changes for those who install it.
	collect(u.new, outcome.Fresh, func(p *renderedPair) *renderedCRD { return &p.new })
	collect(u.new, outcome.New, func(p *renderedPair) *renderedCRD { return &p.new })

	for _, p := range pairs {
		if p.old.CRD == nil || p.new.CRD == nil || p.old.origin.name == p.new.origin.name {
			continue
		}
		// Neither file need have changed, so the two renderings meet under one of the names.
		if twin := u.old.member(p.new.origin.name); twin != nil && u.new.member(p.old.origin.name).spellsOut(p.old.Name) {
			p.old.origin, p.isSwitched = twin, true
		}
	}
	return pairs
}

func (p *renderedPair) originNames() (names []string) {
	for _, side := range []renderedCRD{p.old, p.new} {
		if side.CRD != nil {
			names = append(names, side.origin.name)
		}
	}
	return names
}

// needsRendering is false where nothing changed, or where the files say it all.
func (u *upgrade) needsRendering(p *renderedPair) bool {
	switch {
	case p.isSwitched:
		return !isSameButForLabels(p.old.CRD, p.new.CRD)
	case p.old.isReadInFull() && p.new.isReadInFull():
		return false
	case p.old.CRD == nil:
		return !p.new.origin.spellsOut(p.new.Name) || !isUnchanged(u.old.member(p.new.origin.name), p.new.origin)
	case p.new.CRD == nil:
		return !p.old.origin.spellsOut(p.old.Name) || !isUnchanged(p.old.origin, u.new.member(p.old.origin.name))
	}
	return !isUnchanged(p.old.origin, p.new.origin) || !isSameButForLabels(p.old.CRD, p.new.CRD)
}

func (r renderedCRD) isReadInFull() bool {
	return r.CRD == nil || source.IsManifestName(r.origin.file.Path) && r.origin.hasVerbatim(r.CRD)
}

func isUnchanged(before, after *member) bool {
	return before != nil && after != nil && before.file.Path == after.file.Path && before.file.Hash() == after.file.Hash()
}
