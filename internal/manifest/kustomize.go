package manifest

import (
	"regexp"
	"slices"
)

var setsWebhook = regexp.MustCompile(`(?s)\bconversion\b.*\b(strategy|value)["']?\s*:\s*["']?Webhook\b`)

// inlineWebhookPatches returns, as patches of their own, those in a kustomization's text that give a CRD a conversion webhook.
func inlineWebhookPatches(kustomization *node) (patches []*node) {
	lists := slices.Concat(kustomization.at("patches").entries, kustomization.at("patchesJson6902").entries, kustomization.at("patchesStrategicMerge").entries)
	for _, item := range lists {
		text := item.value.stringAt("patch") + item.value.stringAt()
		if !setsWebhook.MatchString(text) {
			continue
		}
		name := item.value.stringAt("target", "name")
		if inner := Parse("", []byte(text)).Partials; name == "" && len(inner) > 0 {
			name = inner[0].Name
		}
		nest := func(key string, value *node) *node {
			return &node{kind: mappingNode, entries: []entry{{key: key, value: value, line: item.line}}}
		}
		patch := nest("spec", nest("conversion", nest("strategy", &node{kind: stringNode, text: "Webhook"})))
		patch.entries = append(patch.entries, nest("metadata", nest("name", &node{kind: stringNode, text: name})).entries...)
		patches = append(patches, patch)
	}
	return patches
}
