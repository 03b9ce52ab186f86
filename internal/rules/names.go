package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/utils/ptr"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

func (c change) nameChanges() []finding.Finding {
	before, after := c.before.Spec.Names, c.after.Spec.Names
	names := manifest.Path{"spec", "names"}
	findings := slices.Concat(
		c.lostEntries(clientNameChanged, "short name", crd.Join(names, "shortNames"), crd.Join(names, "shortNames"), before.ShortNames, after.ShortNames),
		c.lostEntries(clientNameChanged, "category", crd.Join(names, "categories"), crd.Join(names, "categories"), before.Categories, after.Categories))
	// These two follow from the kind, whose change is refused by itself.
	if before.Kind == after.Kind {
		findings = slices.Concat(findings,
			c.renamed("singular", crd.Join(names, "singular"), crd.Join(names, "singular"), before.Singular, after.Singular),
			c.renamed("list kind", crd.Join(names, "listKind"), crd.Join(names, "listKind"), before.ListKind, after.ListKind))
	}
	return findings
}

func (c change) versionNameChanges(before, after crd.Version) []finding.Finding {
	selectable := func(v crd.Version) (paths []string) {
		for _, field := range v.SelectableFields {
			paths = append(paths, field.JSONPath)
		}
		return paths
	}
	var findings []finding.Finding
	for _, path := range selectable(before) {
		if newPath := after.Path("selectableFields"); !slices.Contains(selectable(after), path) && !c.after.Hides(newPath) {
			oldPath := before.Path("selectableFields", strconv.Itoa(slices.Index(selectable(before), path)))
			found := c.removal(clientNameChanged, newPath, oldPath, "can no longer be used in a field selector")
			found.Path = path
			findings = append(findings, found)
		}
	}
	if was, is := before.Subresources.Scale, after.Subresources.Scale; was != nil && is != nil {
		moved := func(key, was, is string) []finding.Finding {
			return c.renamed("scale subresource's "+key, after.Path("subresources", "scale", key), before.Path("subresources", "scale", key), was, is)
		}
		findings = slices.Concat(findings,
			moved("specReplicasPath", was.SpecReplicasPath, is.SpecReplicasPath),
			moved("statusReplicasPath", was.StatusReplicasPath, is.StatusReplicasPath),
			moved("labelSelectorPath", ptr.Deref(was.LabelSelectorPath, ""), ptr.Deref(is.LabelSelectorPath, "")))
	}
	return findings
}

func (c change) lostColumns(before, after crd.Version) []finding.Finding {
	// kubectl prints headings in capitals.
	headings := func(columns []apiextensions.CustomResourceColumnDefinition) (names []string) {
		for _, column := range columns {
			names = append(names, strings.ToUpper(column.Name))
		}
		return names
	}
	const key = "additionalPrinterColumns"
	return c.lostEntries(printerColumnRemoved, "column", after.Path(key), before.Path(key), headings(before.Columns), headings(after.Columns))
}

func (c change) renamed(what string, path, oldPath manifest.Path, was, is string) []finding.Finding {
	if was == is || was == "" || c.hides(path, oldPath) {
		return nil
	}
	message := fmt.Sprintf("the %s changes from %q to %q", what, was, is)
	if is == "" {
		message = fmt.Sprintf("the %s %q is removed", what, was)
	}
	return []finding.Finding{c.edit(clientNameChanged, path, oldPath, message)}
}

func (c change) lostEntries(rule *Rule, what string, path, oldPath manifest.Path, before, after []string) (findings []finding.Finding) {
	for i, name := range before {
		if name != "" && !slices.Contains(after, name) && !c.after.Hides(path) {
			findings = append(findings, c.removal(rule, path, crd.Join(oldPath, strconv.Itoa(i)), fmt.Sprintf("the %s %q is removed", what, name)))
		}
	}
	return findings
}
