package rules

import (
	"github.com/crdgate/crdgate/internal/finding"
)

var crdLeftBuild = &Rule{
	Name: "crd-left-build", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A kustomization's output loses a CRD.",
	Impact:  "a tool that prunes deletes the CRD, and all its objects with it",
	Help:    "keep it in the build; to hand it to another, first apply a version that marks it not to be pruned",
	Details: "It is a warning if the old build marked the CRD for Flux, Argo CD, kpt or Config Sync not to prune it, if the Flux Kustomization " +
		"has `prune: false`, or if the build gains a remote resource that may have the CRD. A mark that the same change adds never reaches the cluster.\n\n" +
		"A CRD that is reported as `crd-deleted` is not reported again. See [Kustomize](../kustomize.md).",
	SupersededBy: crdLeftTemplates.SupersededBy,
}

// BuildLoss is a CRD that a kustomization no longer builds.
type BuildLoss struct {
	CRD      string
	Old, New finding.Location
	// IsKept says that nothing prunes the CRD, and MayBeRemote that a new remote resource may have it.
	IsKept, MayBeRemote bool
	// IsUnapplied says that the build is as it was, and that Old is the Flux Kustomization which applied it.
	IsUnapplied bool
}

// LeftBuild returns the diagnostic for a loss.
func LeftBuild(loss BuildLoss) finding.Diagnostic {
	message := "the kustomization no longer builds the CRD"
	if loss.IsUnapplied {
		message = "this Flux Kustomization is deleted, or a cluster no longer lists it, so it no longer applies the CRD"
	}
	switch {
	case loss.IsKept:
		message += ", which is not pruned and so stays on clusters without updates"
	case loss.MayBeRemote:
		message += ", unless it now comes from a remote resource or a chart"
	}
	found := crdLeftBuild.diagnostic(message)
	found.CRD, found.Old, found.New, found.IsMitigated = loss.CRD, loss.Old, loss.New, loss.IsKept || loss.MayBeRemote
	return found
}
