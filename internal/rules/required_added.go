package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var requiredAdded = &Rule{
	Name: "required-added", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A field that could be left out is now required.",
	Impact:  "manifests without it are refused, and so are edits beside it in stored objects",
	Help:    "leave it optional, or require it in a new API version",
	Details: ratchetedObject + " A requirement inside a new optional object is no finding.",
	compare: reportDifferences(compat.RequiredAdded),
}
