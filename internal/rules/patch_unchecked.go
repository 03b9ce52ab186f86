package rules

import (
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/finding"
)

var patchUnchecked = &Rule{
	Name: "patch-unchecked", Category: finding.Unchecked, Severity: finding.Warning,
	Summary: "A patch that alters a CRD's spec, and that no build applies, is added, edited or deleted.",
	Impact:  "a break in the patched CRD would go unnoticed",
	Help:    "list the patch in a kustomization, or build both sides and compare the output, with `crdgate diff` or the action's old and new inputs",
	Details: "This covers merge patches and JSON patches. One that a kustomization applies to a remote CRD is the error `kustomization-unchecked`. " +
		"A patch that only moves, or that alters nothing but `metadata` and `spec.conversion`, is no finding.",
	SupersededBy: []Superseder{{Rule: "kustomization-unchecked", InSameFile: true}},
}

// PatchChanged returns the diagnostic for a patch that is new or edited.
func PatchChanged(file string, patch crdfile.SpecPatch) finding.Diagnostic {
	found := patchUnchecked.diagnostic("a changed patch alters the CRD's spec, and the result was not checked")
	found.CRD, found.New = patch.Name, finding.Location{File: file, Line: patch.Line, Text: patch.Source}
	return found
}

// PatchDeleted returns the diagnostic for a patch that only the old side has.
func PatchDeleted(oldFile string, patch crdfile.SpecPatch) finding.Diagnostic {
	found := patchUnchecked.diagnostic("a deleted patch altered the CRD's spec, and the result without it was not checked")
	found.CRD, found.Old = patch.Name, finding.Location{File: oldFile, Line: patch.Line, Text: patch.Source}
	return found
}
