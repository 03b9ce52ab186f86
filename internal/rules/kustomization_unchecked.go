package rules

import (
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/finding"
)

var kustomizationUnchecked = &Rule{
	Name: "kustomization-unchecked", Category: finding.Unchecked, Severity: finding.Error,
	Summary: "What a kustomization does to a CRD is not known.",
	Impact:  "a CRD that the build loses, or a break in a patch, would go unnoticed",
	Help:    "mend it, or leave it out of kustomizations in .crdgate.yaml",
	Details: "The build passes a limit, or no longer works without its remote parts, or a changed patch is for a remote CRD. " +
		"For such a patch, compare the output of both builds with `crdgate diff`, and then accept this rule for the patch's file. " +
		"The kustomization's files are still compared as they are written. See [Kustomize](../kustomize.md#confinement).",
}

// KustomizationUnchecked returns the diagnostic for a kustomization whose build was given up.
func KustomizationUnchecked(at finding.Location, cause string) finding.Diagnostic {
	return kustomizationUnchecked.at(at, "", "the kustomization is not checked as a build: "+cause)
}

// RemotePatchChanged returns the diagnostic for a patch of a CRD that is not in the tree. isGone says that only the old side applies it.
func RemotePatchChanged(file string, patch crdfile.SpecPatch, isGone bool) finding.Diagnostic {
	found := kustomizationUnchecked.diagnostic("a changed patch alters the spec of a CRD that comes from a remote resource, a chart or a plugin")
	found.CRD, found.New = patch.Name, finding.Location{File: file, Line: patch.Line, Text: patch.Source}
	found.Help = "compare the output of both builds with `crdgate diff`, and then accept this rule for the patch's file"
	if isGone {
		found.Message = "a patch that is no longer applied altered the spec of a CRD that comes from a remote resource, a chart or a plugin"
		found.Old, found.New = found.New, finding.Location{}
	}
	return found
}
