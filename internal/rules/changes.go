package rules

import (
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// change is one CRD before and after. before is nil for a new CRD.
type change struct {
	before, after *crd.CRD
	// webhook says that a conversion webhook is configured outside the documents.
	webhook bool
	server  *apiserver.Server
}

func (c change) findings() []finding.Finding {
	refusals := c.updateRefusals()
	return slices.Concat(refusals, c.versionChanges(refusals), c.nameChanges(), c.schemaChanges(), c.formerlyTemplated())
}

func (c change) schemaChanges() (findings []finding.Finding) {
	for _, d := range compat.Compare(c.server, c.before, c.after, c.webhook) {
		rule, _ := Lookup(string(d.Kind))
		found := c.removal(rule, d.Path, d.OldPath, d.Message)
		found.Version, found.Path = d.Version, d.Field
		if d.Kind == compat.ChangeUndecided {
			found.Proof = finding.Undecided
		} else if d.Witness != nil {
			found.Proof, found.Witness = finding.ByWitness, d.Witness
		}
		findings = append(findings, found)
	}
	return findings
}

// removal returns a finding at a path of the new document, or at its nearest
// parent that is left. oldPath, if set, is where the removed thing stood.
func (c change) removal(rule *Rule, path, oldPath manifest.Path, message string) finding.Finding {
	found := at(rule, c.after.Doc, path, message)
	if oldPath != nil && c.before.Has(oldPath) {
		found.OldLine, _ = c.before.Doc.Locate(oldPath)
		found.OldSource = c.before.Doc.Text(found.OldLine)
	}
	return found
}

// edit is removal for a keyword that may just as well have changed its value.
func (c change) edit(rule *Rule, path, oldPath manifest.Path, message string) finding.Finding {
	if c.after.Has(path) {
		oldPath = nil
	}
	return c.removal(rule, path, oldPath, message)
}

// hides reports whether a template or a fault keeps either side's value from being known.
func (c change) hides(path, oldPath manifest.Path) bool {
	return c.after.Hides(path) || c.before.Hides(oldPath)
}
