package rules

import "github.com/crdgate/crdgate/internal/finding"

var riskRules = []*Rule{
	unservedVersionDropped,
	{
		Name: "storage-prunes-new-version", Category: finding.Risk, Severity: finding.Warning,
		Summary:          "A new version has fields that the storage version lacks, and nothing converts them.",
		Impact:           "the server accepts these fields and then drops them without a word",
		Help:             "add the fields to the storage version, or add a conversion webhook",
		Details:          webhookElsewhere,
		AssumesNoWebhook: true,
	},
	sizeLimitCrossed,
	CRDLeftTemplates,
	AcceptUnused,
	storageVersionMoved,
	{
		Name: "required-with-default", Category: finding.Risk, Severity: finding.Notice,
		Summary: "A field with a default becomes required.",
		Impact:  "the server fills it in, but tools that validate without defaulting may refuse manifests that lack it",
		Help:    "leave it optional unless you need the requirement",
	},
	{
		Name: "new-field-defaulted", Category: finding.Risk, Severity: finding.Notice,
		Summary: "A new field has a default.",
		Impact:  "existing objects read back with the new field",
		Help:    "make sure that the default keeps today's behaviour",
		Details: "By the letter this changes objects. It is how APIs usually grow, so it is not counted as a break.",
	},
	printerColumnRemoved,
	{
		Name: "format-ignored", Category: finding.Risk, Severity: finding.Notice,
		Summary: "A field gets a format that the server does not enforce on its type.",
		Impact:  "values that do not fit the format are still accepted",
		Help:    "use a pattern or a CEL rule if it should be enforced",
	},
}

var sizeLimitCrossed = &Rule{
	Name: "size-limit-crossed", Category: finding.Risk, Severity: finding.Warning,
	Summary: "The change takes the CRD past a size at which installing starts to fail.",
	Impact:  "the usual way to install the CRD fails",
	Help:    "shorten descriptions, drop old versions, or apply with --server-side",
	Details: "The limits are 256 KiB for client-side `kubectl apply` and 1.5 MiB for etcd as configured by default. " +
		"The size is that of the CRD as compact JSON, so a CRD within a few hundred bytes of a limit can fall on either side.",
}

// CRDLeftTemplates is raised when a CRD moves out of a chart's templates folder.
var CRDLeftTemplates = &Rule{
	Name: "crd-left-templates", Category: finding.Risk, Severity: finding.Warning,
	Summary: "A CRD moves out of a Helm chart's templates folder.",
	Impact:  "helm upgrade deletes what a release no longer renders, and a deleted CRD takes all its objects with it",
	Help:    "first release a version that annotates the CRD with helm.sh/resource-policy: keep",
}

// AcceptUnused is raised for a new accept entry that matches no finding.
var AcceptUnused = &Rule{
	Name: "accept-unused", Category: finding.Risk, Severity: finding.Warning,
	Summary: "A new accept entry in the configuration matches no finding.",
	Impact:  "it records a break that this change does not make, or misses the one it was meant for",
	Help:    "copy the entry that the finding prints, or remove this one",
}

var unservedVersionDropped = &Rule{
	Name: "unserved-version-dropped", Category: finding.Risk, Severity: finding.Warning,
	Summary: "A version that was no longer served is removed.",
	Impact:  "a cluster that ever stored objects in it refuses the new CRD",
	Help:    "have users migrate stored objects and remove the version from status.storedVersions first",
	Details: "If the old file's own `status.storedVersions` lists the version, this is `crd-update-refused` instead.",
}

var storageVersionMoved = &Rule{
	Name: "storage-version-moved", Category: finding.Risk, Severity: finding.Notice,
	Summary: "Another version becomes the storage version.",
	Impact:  "existing objects stay in the old version until they are written again",
	Help:    "migrate stored objects before you remove the old version",
}

var printerColumnRemoved = &Rule{
	Name: "printer-column-removed", Category: finding.Risk, Severity: finding.Notice,
	Summary: "A column of `kubectl get` is removed.",
	Impact:  "scripts that read the table by position see other columns",
	Help:    "mention it in the release notes",
}
