package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/crdgate/crdgate/internal/build/helm/engine"
	"github.com/crdgate/crdgate/internal/build/sandbox"
)

// A CRD that is off by default is read without values, which misses what a helper or the values put into its spec.
// So its chart is rendered once more, with the values that its guards ask for.

// switchTest matches a value that a condition tests for itself, and a not before it.
var switchTest = regexp.MustCompile(`(\bnot\s+\(?\s*)?\$?\.Values((?:\.\w+)+)`)

// renderSwitchedOn returns releases with only the CRDs that the given ones lack. They are nil if there is none, or the chart then fails.
func (u *upgrade) renderSwitchedOn(ctx context.Context, releases engine.Releases) (engine.Releases, error) {
	switches := map[string]any{}
	if u.renders(releases) {
		u.old.addSwitches(switches, releases.Old)
		u.new.addSwitches(switches, releases.New)
	}
	if len(switches) == 0 {
		return engine.Releases{}, nil
	}
	text, _ := json.Marshal(switches) // It holds only booleans.
	on, err := u.runEngine(ctx, text)
	if _, isOverLimit := errors.AsType[sandbox.LimitError](err); isOverLimit {
		return engine.Releases{}, nil
	}
	if err != nil || !u.renders(on) {
		return engine.Releases{}, err
	}
	for _, release := range []*engine.Release{on.Old, on.New, on.Fresh} {
		if release != nil {
			release.CRDs = slices.DeleteFunc(release.CRDs, func(crd engine.CRD) bool {
				return releases.Old.HasRendered(crd.Name) || releases.New.HasRendered(crd.Name) || releases.Fresh.HasRendered(crd.Name)
			})
		}
	}
	return on, nil
}

// addSwitches adds the values that the guards of a chart's unrendered templates test. It does nothing for a nil chart.
func (c *chart) addSwitches(switches map[string]any, release *engine.Release) {
	for i := 0; c != nil && i < len(c.members); i++ {
		m := c.members[i]
		if !c.mayComputeCRD(m) || slices.ContainsFunc(release.CRDs, func(crd engine.CRD) bool { return crd.Path == m.file.Name() }) {
			continue
		}
		head, _, _ := bytes.Cut(m.data, []byte("\nmetadata:"))
		for _, guard := range guardPattern.FindAll(head, -1) {
			for _, match := range switchTest.FindAllSubmatch(guard, -1) {
				// A value that is no switch, such as a list or a name, may matter to the rest of the chart.
				keys := keysInParent(m, strings.Split(string(match[2][1:]), "."))
				if value, _, _ := unstructured.NestedFieldNoCopy(c.defaults(), keys...); value == nil || value == true || value == false {
					_ = unstructured.SetNestedField(switches, match[1] == nil, keys...) // Of a value and one within it, the first stays.
				}
			}
		}
	}
}

var (
	guardPattern = regexp.MustCompile(`\{\{-?\s*(else )?if\b[^}]*`)
	subchartName = regexp.MustCompile(`charts/([^/]+)/`)
)

// keysInParent returns the keys by which the chart's values set one that a template reads, which may be a subchart's.
func keysInParent(m *member, keys []string) (whole []string) {
	for _, match := range subchartName.FindAllStringSubmatch(subchartPrefix.FindString(m.name), -1) {
		if keys[0] != "global" {
			whole = append(whole, match[1])
		}
	}
	return append(whole, keys...)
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
