package fix

import (
	"go.yaml.in/yaml/v3"

	"github.com/crdgate/crdgate/internal/crd"
)

// migrateSpec moves the fields of a v1beta1 spec to where v1 has them, and spells out the defaults that v1 dropped.
func migrateSpec(spec *yaml.Node, old *crd.CRD) {
	if getText(spec, "scope") == "" && old.V1beta1 {
		set(spec, "scope", scalar(string(old.Spec.Scope)))
	}
	if old.KeepsUnknownFields() {
		// Only an explicit false clears the flag on the clusters that have the old CRD.
		set(spec, "preserveUnknownFields", scalar("false"))
	}
	migrateConversion(get(spec, "conversion"), old)

	if len(getItems(spec, "versions")) == 0 {
		take(spec, "versions")
		only := newMapping(scalar("name"), get(spec, "version"), scalar("served"), scalar("true"), scalar("storage"), scalar("true"))
		rename(spec, "version", "versions")
		set(spec, "versions", newList(only))
	}
	take(spec, "version")

	rename(spec, "validation", "schema")
	shared := newMapping()
	for _, key := range []string{"additionalPrinterColumns", "selectableFields", "subresources", "schema"} {
		adopt(shared, take(spec, key))
	}
	for _, version := range getItems(spec, "versions") {
		adopt(version, shared)
		migrateVersion(version, old.KeepsUnknownFields())
	}
}

func migrateVersion(version *yaml.Node, keepUnknown bool) {
	for _, column := range getItems(version, "additionalPrinterColumns") {
		rename(column, "JSONPath", "jsonPath")
	}
	if get(get(version, "schema"), "openAPIV3Schema") == nil {
		set(version, "schema", newMapping(scalar("openAPIV3Schema"), newMapping()))
		keepUnknown = true
	}
	if keepUnknown {
		keepUnknownFields(get(get(version, "schema"), "openAPIV3Schema"))
	}
}

func migrateConversion(conversion *yaml.Node, old *crd.CRD) {
	webhook := take(conversion, "webhookClientConfig")
	rename(webhook, "webhookClientConfig", "clientConfig")
	adopt(webhook, take(conversion, "conversionReviewVersions"))
	if !old.HasWebhook() {
		return
	}
	if existing := get(conversion, "webhook"); existing != nil {
		adopt(webhook, existing)
	}
	if len(getItems(webhook, "conversionReviewVersions")) == 0 && old.V1beta1 {
		set(webhook, "conversionReviewVersions", newList(scalar("v1beta1")))
	}
	set(conversion, "webhook", webhook)
}
