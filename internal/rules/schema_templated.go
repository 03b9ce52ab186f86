package rules

import (
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

var schemaTemplated = &Rule{
	Name: "schema-templated", Category: finding.Unchecked, Severity: finding.Warning,
	Summary: "A template produces part of a schema or of the versions.",
	Impact:  "a break in that part would go unnoticed",
	Help:    "give values that render the CRD under charts in .crdgate.yaml, or render both sides and compare them with `crdgate diff`",
	Details: "This is left where Helm has not rendered the CRD: it is in no [chart](../charts.md), or its chart does not render it even with its guards open. " +
		"The rest of the CRD is still compared. " +
		"Templated labels, annotations, descriptions and conversion settings are no finding.",
	lint: reportTemplated, compare: reportFormerlyTemplated,
	SupersededBy: []Superseder{{Rule: "template-in-crds", InSameFile: true}},
}

func reportTemplated(p *pass) {
	for _, path := range p.new.Doc.Templated {
		if p.new.BearsOnObjects(path) {
			p.reportAt(draft{path: path, message: "depends on a template, so only what the file spells out was checked"})
		}
	}
}

// reportFormerlyTemplated reports the parts that a template produced on the old side alone, which leaves nothing to compare with.
func reportFormerlyTemplated(p *pass) {
	for _, oldPath := range p.old.Doc.Templated {
		if !p.old.BearsOnObjects(oldPath) {
			continue
		}
		for _, at := range p.old.FieldsAt(oldPath) {
			if path, kept := p.counterpart(at); kept {
				p.report(draft{
					path: path, version: at.Version, field: at.Name, needs: newValue,
					message: "depended on a template before this change, so only what the old file spelt out was compared",
				})
			}
		}
	}
}

// counterpart returns the new document's path for a field of the old one, unless its version is gone.
func (p *pass) counterpart(old crd.Field) (path manifest.Path, kept bool) {
	if old.Version == "" {
		return old.Path, true
	}
	before, _ := p.old.Version(old.Version)
	after, kept := p.new.Version(old.Version)
	if !kept {
		return nil, false
	}
	from, to := before.Path(), after.Path()
	if old.Node != nil {
		from, to = before.SchemaPath(), after.SchemaPath()
	}
	return crd.Join(to, old.Path[len(from):]...), true
}
