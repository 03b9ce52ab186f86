package helm

import (
	"bytes"
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/crdgate/crdgate/internal/build/helm/engine"
	"github.com/crdgate/crdgate/internal/rules"
)

// checkUnsure reports the CRDs whose fate the change may alter, and which depends on a part of the chart that was not rendered.
// It returns a test for whether that is so for a CRD which the new release lacks.
func (u *upgrade) checkUnsure(before, after *engine.Release) func(*engine.CRD) bool {
	lacks := cmp.Or(after.Lacks, before.Lacks)
	isReported := map[*member]bool{}
	report := func(m *member) {
		if !isReported[m] {
			isReported[m] = true
			found := rules.ChartUnchecked(cmp.Or(u.locateCause(m, m), u.new.location()), "whether it keeps the CRDs of "+m.name+" depends on a part that was not rendered: "+lacks)
			u.add(m, found)
		}
	}
	for _, m := range u.old.members {
		now := u.new.member(m.name)
		if now == nil || !u.old.mayYieldCRD(m) {
			continue
		}
		was, wasUnsure := before.Unsure[m.file.Name()]
		is, isUnsure := after.Unsure[now.file.Name()]
		// No stand-in may be the value that a condition compares with.
		if lacks != "" && !wasUnsure && !isUnsure && readsMissing.Match(u.old.conditions(m)) && !slices.ContainsFunc(before.CRDs, func(crd engine.CRD) bool { return crd.Path == m.file.Name() }) {
			wasUnsure, isUnsure = true, !slices.ContainsFunc(after.CRDs, func(crd engine.CRD) bool { return crd.Path == now.file.Name() })
		}
		isAsBefore := wasUnsure == isUnsure && was == is && (was != "" || !u.changesConditionsOf(m))
		isRendered := func(release *engine.Release, template *member) bool {
			return slices.ContainsFunc(release.CRDs, func(crd engine.CRD) bool { return crd.Path == template.file.Name() && !crd.Kept })
		}
		// Only a CRD that may have been in the release, and may be out of it now, can be deleted.
		if (wasUnsure || isUnsure) && !isAsBefore && (wasUnsure && !m.mayBeKept() || isRendered(before, m)) && (isUnsure || !isRendered(after, now)) {
			report(m)
		}
	}
	return func(crd *engine.CRD) bool {
		template := u.old.memberCalled(crd.Path)
		isNew := func(dependency string) bool { return !slices.Contains(before.Missing, dependency) }
		now := u.new.member(template.name)
		mayHaveMoved := now == nil && (slices.ContainsFunc(after.Missing, isNew) || u.new.lacks != "" && u.new.lacks != u.old.lacks)
		mayBeKept := crd.Guess != engine.Nothing && slices.ContainsFunc(u.old.members, func(m *member) bool { return bytes.Contains(m.data, []byte(keepAnnotation)) })
		if !u.isStillWanted(template) && (mayHaveMoved || mayBeKept || u.readsDefaultOf(after.Missing, now)) {
			report(template)
		}
		return isReported[template]
	}
}

// mayYieldCRD reports whether a file is a template that holds a CRD, or reads the chart's files while one of those holds a CRD.
func (c *chart) mayYieldCRD(m *member) bool {
	isPlainCRD := func(other *member) bool { return other.statesCRD && !other.isTemplate() }
	return m.isTemplate() && (m.mayHoldCRD() || bytes.Contains(m.data, []byte(".Files")) && !bytes.Contains(m.data, []byte("\nkind:")) && slices.ContainsFunc(c.members, isPlainCRD))
}

var (
	condition    = regexp.MustCompile(`\{\{-?\s*(if|else|with|range|end|\$\w+\s*:?=)[^}]*`)
	readsMissing = regexp.MustCompile(`\b(eq|ne)\b.*\b(required|include)\b`)
	valuePath    = regexp.MustCompile(`\.Values((?:\.\w+)+)`)
)

// conditions returns the actions of a template that decide which of its parts are rendered, with the helpers if they call one.
func (c *chart) conditions(m *member) []byte {
	text := bytes.Join(condition.FindAll(m.data, -1), []byte("\n"))
	if bytes.Contains(text, []byte("include")) {
		for _, helper := range c.members {
			if helper.isHelper() {
				text = append(text, helper.data...)
			}
		}
	}
	return text
}

// changesConditionsOf reports whether the change edits the conditions of an old template, or the default of a value that they read.
func (u *upgrade) changesConditionsOf(m *member) bool {
	before, after := u.old.conditions(m), u.new.conditions(u.new.member(m.name))
	oldValues, newValues := u.old.defaults(), u.new.defaults()
	return !bytes.Equal(before, after) || slices.ContainsFunc(valuePath.FindAllSubmatch(after, -1), func(match [][]byte) bool {
		keys := strings.Split(string(match[1][1:]), ".")
		was, _, _ := unstructured.NestedFieldNoCopy(oldValues, keys...)
		is, _, _ := unstructured.NestedFieldNoCopy(newValues, keys...)
		return !reflect.DeepEqual(was, is)
	})
}

// readsDefaultOf reports whether a new template, which may be nil, depends on a value that only one of some dependencies can supply.
func (u *upgrade) readsDefaultOf(dependencies []string, m *member) bool {
	return m != nil && slices.ContainsFunc(valuePath.FindAllSubmatch(u.new.conditions(m), -1), func(match [][]byte) bool {
		keys := strings.Split(string(match[1][1:]), ".")
		_, isSet, _ := unstructured.NestedFieldNoCopy(u.new.defaults(), keys...)
		return !isSet && slices.Contains(dependencies, keys[0])
	})
}

func (c *chart) defaults() (values map[string]any) {
	if m := c.member("values.yaml"); m != nil {
		_ = yaml.Unmarshal(m.data, &values) // Helm has loaded it.
	}
	return values
}
