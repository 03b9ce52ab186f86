package rules

import (
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

var crdLeftTemplates = &Rule{
	Name: "crd-left-templates", Category: finding.Risk, Severity: finding.Warning,
	Summary: "A CRD moves out of a Helm chart's templates folder.",
	Impact:  "helm upgrade deletes what a release no longer renders, and a deleted CRD takes all its objects with it",
	Help:    "first release a version that annotates the CRD with helm.sh/resource-policy: keep",
}

// MovedOutOfTemplates returns the finding for a CRD that moved from a chart's templates to another file.
func MovedOutOfTemplates(before, after *manifest.Document) finding.Finding {
	found := crdLeftTemplates.aboutCRD(nil, after, "the CRD moved out of the chart's templates, from "+before.File)
	found.Old.File = before.File
	return found
}

// DeletedFromTemplates returns the finding for a CRD that a chart's templates lose while another file keeps a copy.
func DeletedFromTemplates(before, survivor *manifest.Document) finding.Finding {
	return crdLeftTemplates.aboutCRD(before, nil, "the CRD is deleted from the chart's templates, although "+survivor.File+" still has it")
}
