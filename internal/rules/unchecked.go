package rules

import (
	"slices"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

var uncheckedRules = []*Rule{FileUnreadable, CheckFailed, OldSideUnreadable, schemaTemplated}

// FileUnreadable is raised for a file that claims to hold a CRD and cannot be read.
var FileUnreadable = &Rule{
	Name: "file-unreadable", Category: finding.Unchecked, Severity: finding.Error,
	Summary: "A file that claims to hold a CRD cannot be read.",
	Impact:  "a break in it would go unnoticed",
	Help:    "mend the file, or exclude it in .crdgate.yaml if it is not meant to be applied",
	Details: "The usual causes are broken YAML and conflict markers. The other files are still checked.",
}

// CheckFailed is raised when checking one file panics.
var CheckFailed = &Rule{
	Name: "check-failed", Category: finding.Unchecked, Severity: finding.Error,
	Summary: "crdgate itself failed on a file.",
	Impact:  "a break in it would go unnoticed",
	Help:    "report it to crdgate's maintainers with the file, and accept this rule for the file meanwhile",
	Details: "This is a bug in crdgate, so it has no example. The other files are still checked.",
}

// OldSideUnreadable is raised when there is nothing to compare a CRD with.
var OldSideUnreadable = &Rule{
	Name: "old-side-unreadable", Category: finding.Unchecked, Severity: finding.Warning,
	Summary: "The file could not be read before the change, so nothing was compared.",
	Impact:  "a break against the last readable revision would go unnoticed",
	Help:    "compare with that revision by hand, with `crdgate diff`",
	Details: "Faults of the new side are at most warnings, since the old side may have had them too.",
}

var schemaTemplated = &Rule{
	Name: "schema-templated", Category: finding.Unchecked, Severity: finding.Warning,
	Summary: "A template produces part of a schema or of the versions.",
	Impact:  "a break in that part would go unnoticed",
	Help:    "render both sides and compare the output, with `crdgate diff` or the action's old and new inputs",
	Details: "Templates are read without values and never run. The rest of the CRD is still compared. " +
		"Templated labels, annotations, descriptions and conversion settings are no finding.",
}

func templatedParts(c *crd.CRD) (faults []fault) {
	for _, path := range c.Doc.Templated {
		if c.BearsOnObjects(path) {
			faults = append(faults, faultsAt(schemaTemplated, c, path, "depends on a template, so only what the file spells out was checked")...)
		}
	}
	return faults
}

// formerlyTemplated are the parts that a template produced on the old side alone, which leaves nothing to compare with.
func (c change) formerlyTemplated() (findings []finding.Finding) {
	for _, oldPath := range c.before.Doc.Templated {
		if !c.before.BearsOnObjects(oldPath) {
			continue
		}
		for _, place := range c.before.Places(oldPath) {
			path := oldPath
			if place.Version != "" {
				before, _ := c.before.Version(place.Version)
				after, kept := c.after.Version(place.Version)
				if !kept {
					continue
				}
				from, to := before.Path(), after.Path()
				if place.Node != nil {
					from, to = before.SchemaPath(), after.SchemaPath()
				}
				path = crd.Join(to, oldPath[len(from):]...)
			}
			if !c.after.Hides(path) {
				found := at(schemaTemplated, c.after.Doc, path, "depended on a template before this change, so only what the old file spelt out was compared")
				found.Version, found.Path = place.Version, place.Field
				findings = append(findings, found)
			}
		}
	}
	return findings
}

func isTemplated(c *crd.CRD, path manifest.Path) bool {
	return slices.ContainsFunc(c.Doc.Templated, func(templated manifest.Path) bool { return crd.Within(path, templated) })
}
