package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var storagePrunesNewVersion = &Rule{
	Name: "storage-prunes-new-version", Category: finding.Risk, Severity: finding.Warning,
	Summary:          "A new version has fields that the storage version lacks, and nothing converts them.",
	Impact:           "the server accepts these fields and then drops them without a word",
	Help:             "add the fields to the storage version, or add a conversion webhook",
	Details:          webhookElsewhere,
	AssumesNoWebhook: true,
	compare:          reportDifferences(compat.StoragePrunesNewVersion),
}
