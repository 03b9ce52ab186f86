package rules

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
)

// AcceptedByServer returns a pair's findings without the refusals that a cluster's dry run has shown not to hold there.
func AcceptedByServer(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, isRefusal)
}

// RefusedByServer adds to a pair's findings the causes for which a cluster refused the dry run, unless a finding gives them already.
func RefusedByServer(findings []finding.Finding, next *crd.CRD, isUpdate bool, causes []metav1.StatusCause) []finding.Finding {
	rule := crdInvalid
	if isUpdate {
		rule = CRDUpdateRefused
	}
	for _, cause := range causes {
		reason := cause.Message[strings.LastIndex(cause.Message, ": ")+1:]
		known := false
		for i, f := range findings {
			if isRefusal(f) && !f.Preexisting && strings.Contains(f.Message, strings.TrimSpace(reason)) {
				findings[i].RefusedByCluster, known = true, true
			}
		}
		if known {
			continue
		}
		found := rule.aboutCRD(nil, next.Doc, "the cluster refuses the CRD: "+strings.TrimPrefix(cause.Field+": "+cause.Message, ": "))
		if cause.Field != "" {
			found.New = locate(next.Doc, next.PathsOf(cause.Field)[0])
		}
		found.Help, found.RefusedByCluster = crdInvalid.Help, true
		findings = append(findings, found)
	}
	return findings
}

func isRefusal(f finding.Finding) bool {
	return f.Rule == crdInvalid.Name || f.Rule == CRDUpdateRefused.Name
}
