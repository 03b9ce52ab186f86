package helm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/build/helm/template"

	"github.com/crdgate/crdgate/internal/build/helm/engine"
	"github.com/crdgate/crdgate/internal/build/sandbox"
)

// A CRD that is off by default is read without values, which misses what a helper or the values put into its spec.
// So its chart is rendered once more, with the guards around its CRDs open and all its subcharts on.

// renderSwitchedOn returns that rendering. It is empty if no such CRD is missing from the releases, or if the chart then fails.
func (u *upgrade) renderSwitchedOn(ctx context.Context, releases engine.Releases) (on engine.Releases, err error) {
	if !u.renders(releases) || u.old.switchedOff(releases.Old) == nil && u.new.switchedOff(releases.New, releases.Fresh) == nil {
		return on, nil
	}
	on, err = u.runEngine(ctx, (*chart).switchOn)
	if _, isOverLimit := errors.AsType[sandbox.LimitError](err); isOverLimit || err == nil && !u.renders(on) {
		on, err = engine.Releases{}, nil
	}
	for _, m := range u.new.switchedOff(releases.New, releases.Fresh, on.New) {
		if m.statesCRD && releases.New.IsWhole() {
			u.report.Skip(m.file.Name(), "its CRD is off and could not be switched on, so what values and helpers put into it is not checked: give values under charts")
		}
	}
	return on, err
}

// switchedOff returns the templates that may compute a CRD which none of some releases has. A nil chart has none.
func (c *chart) switchedOff(releases ...*engine.Release) (off []*member) {
	for i := 0; c != nil && i < len(c.members); i++ {
		m := c.members[i]
		hasAll := func(release *engine.Release) bool {
			count := 0
			for i := 0; release != nil && i < len(release.CRDs); i++ {
				if release.CRDs[i].Path == m.file.Name() {
					count++
				}
			}
			return count >= max(len(m.plurals()), 1)
		}
		// What a download leaves off is not installed here.
		if m.move == nil && !slices.ContainsFunc(releases, hasAll) && c.mayComputeCRD(m) {
			off = append(off, m)
		}
	}
	return off
}

// switchOn edits the input of the engine, whose files are the chart's members.
func (c *chart) switchOn(input *engine.Chart) {
	input.HasAllSubcharts = true
	for i, m := range c.members {
		// A template that states no CRD takes it from elsewhere.
		word := "{{"
		if m.statesCRD {
			word = kindSuffix
		}
		if c.mayComputeCRD(m) || m.isHelper() && m.statesCRD {
			if opened := template.WithGuardsOpen(string(m.data), func(branch string) bool { return strings.Contains(branch, word) }); opened != nil {
				input.Files[i].Data = opened
			}
		}
	}
}

// withSwitchedOn gives each side of the pairs that is missing the CRD as it is when switched on, and adds those that neither side has.
func withSwitchedOn(pairs, switchedOn []*renderedPair) []*renderedPair {
	for _, on := range switchedOn {
		at := slices.IndexFunc(pairs, func(p *renderedPair) bool { return p.name() == on.name() })
		if at < 0 {
			pairs = append(pairs, on)
			continue
		}
		pairs[at].old, pairs[at].new = cmp.Or(pairs[at].old, on.old), cmp.Or(pairs[at].new, on.new)
	}
	return pairs
}

func (p *renderedPair) name() string {
	return cmp.Or(p.new.CRD, p.old.CRD).Name
}

// mayComputeCRD reports whether a template may yield a CRD whose spec it does not spell out.
func (c *chart) mayComputeCRD(m *member) bool {
	switch {
	case !m.isTemplate() || m.isHelper():
		return false
	case m.statesCRD:
		return computesSpec(m.data)
	}
	includesCRD := bytes.Contains(m.data, []byte("include")) && !bytes.Contains(m.data, []byte("\nkind:")) &&
		slices.ContainsFunc(c.members, func(other *member) bool { return other.isHelper() && other.statesCRD && computesSpec(other.data) })
	return includesCRD || c.mayYieldCRD(m)
}

func (m *member) isHelper() bool {
	return m.isTemplate() && strings.HasPrefix(path.Base(m.name), "_")
}

var computingAction = regexp.MustCompile(`\.Values|\.Files|\$\w|\b(include|template|tpl|range)\b|^-?\s*\.\w*\s`)

// computesSpec reports whether an action within a document's spec brings in something from elsewhere.
func computesSpec(template []byte) bool {
	for document := range bytes.SplitSeq(template, []byte("\n---")) {
		head, spec, hasSpec := bytes.Cut(document, []byte("\nspec:"))
		if !hasSpec && bytes.Contains(head, []byte(kindSuffix)) {
			return true
		}
		for _, action := range bytes.Split(spec, []byte("{{"))[1:] {
			if action, _, _ := bytes.Cut(action, []byte("}}")); computingAction.Match(action) {
				return true
			}
		}
	}
	return false
}
