package rules

import "github.com/crdgate/crdgate/internal/finding"

const (
	refusedFromNowOn = "manifests with such a value are refused, and so are edits to it in stored objects"
	tightenLater     = "keep accepting it here, and tighten it in a new API version"
	ratchetedValue   = "Validation ratcheting forgives a stored value only while it is unchanged, and never a create."
	ratchetedObject  = "Validation ratcheting forgives a stored object only while nothing under the node that carries the constraint changes. " +
		"It never forgives a create, nor a constraint at the root."
	lostOnWrite = "Pruning hides the data at once, and the next write of any kind, even to a label, destroys it."
)

// schemaRules are the breaks in what a version's schema does with objects.
var schemaRules = []*Rule{
	{
		Name: "field-removed", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A field is removed from the schema.",
		Impact:  "stored objects lose its value, and kubectl refuses manifests that set it",
		Help:    "keep the field, mark it deprecated, and drop it in a new API version",
		Details: lostOnWrite + " A field whose parent keeps unknown fields survives, and is no finding.",
	},
	{
		Name: "unknown-fields-pruned", Category: finding.Breaking, Severity: finding.Error,
		Summary: "An object that kept any key now keeps only the declared ones.",
		Impact:  "stored objects lose the other keys, and kubectl refuses manifests that set them",
		Help:    "keep them with additionalProperties or x-kubernetes-preserve-unknown-fields: true",
		Details: lostOnWrite + " v1beta1 kept unknown fields by default and v1 does not, so a plain migration is this break, once for each version.",
	},
	{
		Name: "kept-field-restricted", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A field that was kept without a schema gets one.",
		Impact:  "objects that already use the key for another kind of value are refused",
		Help:    "accept this if nobody sets the key that way, or declare it in a new API version",
		Details: "Under `x-kubernetes-preserve-unknown-fields`, any key could hold anything, so declaring one narrows it.",
	},
	{
		Name: "type-changed", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A field no longer takes a type of value that it took.",
		Impact:  "such values are refused, and server-side apply fails on every stored object that has one",
		Help:    "add a new field for the new type",
		Details: "Widening, such as from integer to number or from string to int-or-string, is no finding.",
	},
	{
		Name: "required-added", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A field that could be left out is now required.",
		Impact:  "manifests without it are refused, and so are edits beside it in stored objects",
		Help:    "leave it optional, or require it in a new API version",
		Details: ratchetedObject + " A requirement inside a new optional object is no finding.",
	},
	{
		Name: "enum-narrowed", Category: finding.Breaking, Severity: finding.Error,
		Summary: "An enum loses a value, or a new enum leaves out values that were accepted.",
		Impact:  refusedFromNowOn, Help: tightenLater, Details: ratchetedValue,
	},
	{
		Name: "bound-tightened", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A limit on a number, a length or a count refuses values that were accepted.",
		Impact:  refusedFromNowOn, Help: tightenLater,
		Details: "This covers `minimum`, `maximum`, `multipleOf`, and the least and most of length, items and properties. " +
			"A limit that an enum, a pattern or another rule already implied is no finding.\n\n" + ratchetedValue,
	},
	{
		Name: "pattern-narrowed", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A pattern refuses strings that were accepted.",
		Impact:  refusedFromNowOn, Help: tightenLater,
		Details: "Patterns are compared by the strings that they match, not by their spelling. " +
			"As on the server, a pattern without `^` and `$` may match anywhere in the string.\n\n" + ratchetedValue,
	},
	{
		Name: "format-narrowed", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A format that the server enforces refuses values that were accepted.",
		Impact:  refusedFromNowOn, Help: tightenLater,
		Details: "Older servers, 1.34 among them, do not enforce `int32` and `float`. Newer ones do, so both count.\n\n" + ratchetedValue,
	},
	{
		Name: "nullable-changed", Category: finding.Breaking, Severity: finding.Error,
		Summary: "An explicit null is treated differently.",
		Impact:  "objects that use null are refused or read back with another meaning",
		Help:    "keep nullable as it was",
		Details: "Adding `nullable` to a field without a default is no finding: the null used to be dropped, and now stays.",
	},
	{
		Name: "default-changed", Category: finding.Breaking, Severity: finding.Error,
		Summary: "An existing field gains, loses or changes its default.",
		Impact:  "the same manifest yields another object",
		Help:    "keep the default here, and change it in a new API version",
		Details: "Defaults apply on read too, so stored objects that lack the field change without being written.",
	},
	{
		Name: "duplicates-refused", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A list becomes a set or a map, or loses a key, so that items which were distinct enough now clash.",
		Impact:  "lists with such items are refused, and server-side apply fails on stored ones",
		Help:    "keep the list type and keys, or accept this if such items never made sense",
		Details: "Ratcheting lets plain updates of a stored object with duplicates through, but not creates or server-side apply.",
	},
	{
		Name: "embedded-resource-added", Category: finding.Breaking, Severity: finding.Error,
		Summary: "An object becomes an embedded resource.",
		Impact:  "values without a valid apiVersion and kind are refused, and stored objects that have one cannot be updated at all",
		Help:    tightenLater,
		Details: "Validation ratcheting never forgives this.",
	},
	{
		Name: "combinator-narrowed", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A oneOf, anyOf, allOf or not refuses values that were accepted.",
		Impact:  refusedFromNowOn, Help: tightenLater,
		Details: "A new branch of `oneOf` can break too, when an old value now matches two.\n\n" + ratchetedObject,
	},
	{
		Name: "cel-rule-tightened", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A new or changed CEL rule refuses objects that were accepted.",
		Impact:  "such manifests are refused, and so are edits under the rule's field in stored objects",
		Help:    "limit the rule to new fields and values, guard optional fields with has(), or add it in a new API version",
		Details: "A rule that fails to evaluate, as on reading an absent field, refuses the object too, and is never ratcheted.\n\n" + ratchetedObject,
	},
	{
		Name: "transition-rule-tightened", Category: finding.Breaking, Severity: finding.Error,
		Summary: "A new or changed CEL rule on oldSelf refuses updates that were accepted.",
		Impact:  "users and controllers can no longer make this change to an existing object",
		Help:    "accept this if the change never worked, or add the rule in a new API version",
		Details: "The witness is two objects: one to create, and one to update it to. Rules on `oldSelf` are never ratcheted.",
	},
	{
		Name: "merge-strategy-changed", Category: finding.Breaking, Severity: finding.Warning,
		Summary: "Server-side apply merges a list or a map in another way.",
		Impact:  "where two managers write the field, one now replaces what it used to add to, or the reverse",
		Help:    "keep the list or map type if several managers write the field",
		Details: "Inside an atomic list or map, which is replaced as a whole, the change is no finding.",
	},
	{
		Name: "change-undecided", Category: finding.Breaking, Severity: finding.Warning,
		Summary: "A change was shown neither safe nor breaking.",
		Impact:  "it may refuse objects that were accepted",
		Help:    "check by hand that everything valid before is still valid",
		Details: "No object that shows a break was found, but the search did not cover every case.",
	},
}
