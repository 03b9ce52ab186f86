package rules

// Text that the pages of several rules share.
const (
	refusedFromNowOn = "manifests with such a value are refused, and so are edits to it in stored objects"
	tightenLater     = "keep accepting it here, and tighten it in a new API version"
	ratchetedValue   = "Validation ratcheting forgives a stored value only while it is unchanged, and never a create."
	ratchetedObject  = "Validation ratcheting forgives a stored object only while nothing under the node that carries the constraint changes. " +
		"It never forgives a create, nor a constraint at the root."
	lostOnWrite      = "Pruning hides the data at once, and the next write of any kind, even to a label, destroys it."
	webhookElsewhere = "kubebuilder keeps the conversion webhook in a patch, so this rule is off when a patch of the CRD's name " +
		"anywhere in the tree, a templated `conversion` block or the configuration says that there is one. A patch does not count for a chart's copy."
	retirementOrder = "retire it over several releases: store another version and mark this one deprecated, " +
		"have users rewrite their objects and take it out of status.storedVersions, then stop serving it, and remove it last"
	onceStored = "A cluster that ever stored objects in a version refuses a CRD without it, until they are migrated and the version " +
		"is taken out of `status.storedVersions`. crdgate sees only which version the old file stores, and with `released` the last release."
)
