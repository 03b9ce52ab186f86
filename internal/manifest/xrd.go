package manifest

import (
	"slices"
	"strconv"
	"strings"
)

const (
	xrdKind  = "CompositeResourceDefinition"
	xrdGroup = "apiextensions.crossplane.io"

	legacyScope = "LegacyCluster"
	// Crossplane puts the names of composites and claims into labels.
	maxCompositeName = 63
)

// isXRD reports whether root is one of Crossplane's definitions, from which its controller derives CRDs.
func isXRD(root *node) bool {
	apiVersion := root.at("apiVersion")
	return root.stringAt("kind") == xrdKind && (apiVersion.kind == templatedNode || strings.HasPrefix(apiVersion.text, xrdGroup+"/"))
}

// derivedCRDs returns the composite's CRD, and the claim's if the XRD offers one. Each part keeps its
// line in the XRD, and what Crossplane adds stands on the line of its parent.
func derivedCRDs(xrd *node) []*node {
	scope := xrd.at("spec", "scope")
	if scope.isNull() {
		scope = text(legacyScope)
		if xrd.stringAt("apiVersion") == xrdGroup+"/v2" {
			scope = text("Namespaced")
		}
	}
	crds := []*node{derive(xrd, compositeParts(xrd, scope))}
	if xrd.has("spec", "claimNames") {
		crds = append(crds, asClaim(xrd, derive(xrd, claimParts(xrd))))
	}
	return crds
}

func derive(xrd *node, parts crossplaneParts) *node {
	top := entry{value: xrd, line: xrd.entries[0].line}
	spec := top.get("spec")
	names := spec.get(parts.namesKey)
	names = names.put(names.get("categories").appended(text(parts.category)))
	versions := spec.get("versions")
	if versions.value.kind == listNode {
		versions.value = versions.value.clone()
		for i, version := range versions.value.entries {
			versions.value.entries[i] = deriveVersion(version, parts)
		}
	}
	// The CRD gets the annotations under spec.metadata, and not the XRD's own.
	metadata := top.get("metadata").without("annotations").put(spec.get("metadata").get("annotations"))
	return top.only("status").put(
		top.get("apiVersion").holding(text(v1)), top.get("kind").holding(text(crdKind)), metadata,
		spec.only("group", "conversion").put(spec.get("scope").holding(parts.scope), names.as("names"), versions),
	).value
}

// asClaim gives a CRD the claim's name. The server-side fields of the XRD are left to the composite's.
func asClaim(xrd, crd *node) *node {
	top := entry{value: crd}
	names := top.get("spec").get("names")
	name := entry{key: "name", value: templated, line: names.line}
	if plural, group := names.value.stringAt("plural"), xrd.stringAt("spec", "group"); plural != "" && group != "" {
		name.value = text(plural + "." + group)
	}
	return top.without("status").put(top.get("metadata").only("annotations").put(name)).value
}

func deriveVersion(version entry, parts crossplaneParts) entry {
	subresources := version.get("subresources").only("scale").add(`status: {}`)
	derived := version.only("name", "served", "deprecated", "deprecationWarning", "additionalPrinterColumns").
		put(version.get("referenceable").as("storage"), subresources)
	// A version without a schema stays so, which is refused as it is by Crossplane.
	if schema := version.get("schema"); schema.value.has("openAPIV3Schema") {
		return derived.put(schema.only().put(deriveSchema(schema.get("openAPIV3Schema"), parts)))
	}
	return derived.put(version.get("schema"))
}

// deriveSchema keeps only the keywords that Crossplane copies. Its own fields replace any of the same name.
func deriveSchema(root entry, parts crossplaneParts) entry {
	fields := root.get("properties")
	section := func(name, own string, copied ...string) entry {
		given := fields.get(name)
		return given.only(append(copied, "description", "required", "oneOf", "x-kubernetes-validations")...).
			add(`type: object`).put(given.get("properties").add(own))
	}
	spec := section("spec", parts.spec, "x-kubernetes-preserve-unknown-fields")
	for _, policy := range parts.defaults {
		spec = spec.update(policy.field, func(field entry) entry { return field.put(policy.value.as("default")) })
	}
	return root.only("description", "x-kubernetes-validations").add(`{type: object, required: [spec]}`).put(
		fields.only().add(`{apiVersion: {type: string}, kind: {type: string}}`).
			put(deriveMetadata(fields.get("metadata")), spec, section("status", parts.status)))
}

func deriveMetadata(metadata entry) entry {
	fields := metadata.get("properties")
	name := fields.get("name")
	limit := name.get("maxLength")
	if given, err := strconv.Atoi(limit.value.text); limit.value.kind != templatedNode && (err != nil || given > maxCompositeName) {
		limit = limit.holding(&node{kind: literalNode, text: strconv.Itoa(maxCompositeName)})
	}
	return metadata.only().add(`type: object`).put(fields.only().put(name.only().add(`type: string`).put(limit)))
}

// crossplaneParts are what differs between a composite's CRD and a claim's.
type crossplaneParts struct {
	namesKey, category string
	scope              *node
	// spec and status are Crossplane's own fields, as YAML.
	spec, status string
	defaults     []policyDefault
}

// policyDefault is a key of the XRD that becomes the default of one of Crossplane's fields.
type policyDefault struct {
	// field leads there from the schema of the spec.
	field Path
	value entry
}

func compositeParts(xrd, scope *node) crossplaneParts {
	parts := crossplaneParts{namesKey: "names", category: "composite", scope: scope}
	policy := Path{"properties", "compositionUpdatePolicy"}
	switch scope.text {
	case "Namespaced":
		parts.spec, parts.status = modernSpecFields(localResourceRefs), conditionsField
		policy = slices.Concat(Path{"properties", "crossplane"}, policy)
	case "Cluster":
		parts.spec, parts.status = modernSpecFields(resourceRefs), conditionsField
		policy = slices.Concat(Path{"properties", "crossplane"}, policy)
	default:
		parts.spec, parts.status = legacySpecFields, legacyStatusFields
	}
	if scope.text == legacyScope {
		parts.scope = text("Cluster")
	}
	parts.defaults = []policyDefault{{policy, xrdSetting(xrd, "defaultCompositionUpdatePolicy", "Automatic")}}
	return parts
}

func claimParts(xrd *node) crossplaneParts {
	return crossplaneParts{
		namesKey: "claimNames", category: "claim", scope: text("Namespaced"), spec: claimSpecFields, status: legacyStatusFields,
		defaults: []policyDefault{{Path{"properties", "compositeDeletePolicy"}, xrdSetting(xrd, "defaultCompositeDeletePolicy", "Background")}},
	}
}

// xrdSetting returns a key of the XRD's spec, with the value that the server fills in where it is unset.
func xrdSetting(xrd *node, key, unset string) entry {
	setting := entry{value: xrd}.get("spec").get(key)
	if setting.value.isNull() {
		return setting.holding(text(unset))
	}
	return setting
}
