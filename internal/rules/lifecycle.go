package rules

import "github.com/crdgate/crdgate/internal/finding"

const webhookElsewhere = "kubebuilder keeps the conversion webhook in a patch, so this rule is off when a patch of the CRD's name " +
	"anywhere in the tree, a templated `conversion` block or the configuration says that there is one."

const onceStored = "A cluster that ever stored objects in a version refuses a CRD without it, until they are migrated and the version " +
	"is taken out of `status.storedVersions`. crdgate sees only which version the old file stores, and with `released` the last release."

// lifecycleRules are the breaks of a CRD as a whole: its names, versions and endpoints.
var lifecycleRules = []*Rule{
	crdDeleted,
	CRDMadePartial,
	CRDUpdateRefused,
	versionRemoved,
	deprecatedVersionRemoved,
	subresourceRemoved,
	{
		Name: "subresource-added", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A new subresource changes how existing requests are treated.",
		Impact:  "clients that write through the main endpoint lose their status or are refused",
		Help:    "move clients to the subresource first, or add it in a new API version",
		Details: "With a status subresource, the main endpoint ignores `status`. " +
			"With a scale subresource, replica counts must be integers from 0 to 2147483647, and the label selector a string.",
	},
	conversionWebhookRemoved,
	{
		Name: "storage-changes-objects", Category: finding.Breaking, Severity: finding.Error,
		Summary: "The storage version prunes or defaults objects of a served version in a new way.",
		Impact:  "objects lose or gain fields although their own version did not change",
		Help:    "give the storage version the same fields and defaults, or add a conversion webhook",
		Details: "Without a conversion webhook, every object is pruned and defaulted by the storage version's schema, " +
			"whether or not that version is served.\n\n" + webhookElsewhere,
		AssumesNoWebhook: true,
	},
	clientNameChanged,
}

var crdDeleted = &Rule{
	Name: "crd-deleted", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A CRD is deleted, and no copy of it is left.",
	Impact:  "tools that prune delete it from clusters, and all its objects with it",
	Help:    "keep the CRD until its users have migrated",
	Details: "A CRD that moves to another file, or still has a whole copy that is not excluded, is compared with that instead.",
}

// CRDMadePartial is raised when a whole CRD turns into a patch or a stub.
var CRDMadePartial = &Rule{
	Name: "crd-made-partial", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A whole CRD loses its names or its versions.",
	Impact:  "the file no longer installs the CRD",
	Help:    "restore spec.names and spec.versions",
	Details: "A document without them is taken for a patch and skipped, which must not hide the loss of a real CRD.",
}

// CRDUpdateRefused is raised for what the server refuses only as an update.
var CRDUpdateRefused = &Rule{
	Name: "crd-update-refused", Category: finding.Breaking, Severity: finding.Error,
	Summary: "The new CRD installs on an empty cluster, but not over the old one.",
	Impact:  "every existing installation fails to upgrade",
	Help:    "undo it; a version can go once it is no longer stored, and another scope or kind needs another CRD",
	Details: "The scope, the kind, the group and the plural are immutable, and a version cannot go while " +
		"`status.storedVersions` lists it. The message is that of Kubernetes' own update validation.",
}

var versionRemoved = &Rule{
	Name: "version-removed", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A served version is removed or no longer served.",
	Impact:  "clients and manifests that use it get 404",
	Help:    "mark the version deprecated in one release, and stop serving it in a later one",
	Details: onceStored,
}

var deprecatedVersionRemoved = &Rule{
	Name: "deprecated-version-removed", Category: finding.Breaking, Severity: finding.Warning,
	Summary: "A version that was marked deprecated is removed or no longer served.",
	Impact:  "clients and manifests that ignored the deprecation warning get 404",
	Help:    "mention it in the release notes; if it was ever the storage version, users must migrate stored objects before it goes",
	Details: "This is the orderly end of a version, so it does not fail the check. It does not apply to the old storage version.\n\n" + onceStored,
}

var subresourceRemoved = &Rule{
	Name: "subresource-removed", Category: finding.Breaking, Severity: finding.Error,
	Summary: "The status or scale subresource is removed.",
	Impact:  "controllers, autoscalers and kubectl get 404 from it",
	Help:    "keep the subresource",
}

var conversionWebhookRemoved = &Rule{
	Name: "conversion-webhook-removed", Category: finding.Breaking, Severity: finding.Error,
	Summary:          "A CRD with several versions loses its conversion webhook.",
	Impact:           "objects read in another version are only relabelled, and lose the fields that it lacks",
	Help:             "keep the webhook while there are several versions",
	Details:          webhookElsewhere,
	AssumesNoWebhook: true,
}

var clientNameChanged = &Rule{
	Name: "client-name-changed", Category: finding.Breaking, Severity: finding.Warning,
	Summary: "A name that clients use is changed or removed.",
	Impact:  "commands and clients that use the old name fail",
	Help:    "keep the old name, or mention it in the release notes",
	Details: "This covers the singular, the list kind, short names, categories, selectable fields and the paths of the scale subresource.",
}
