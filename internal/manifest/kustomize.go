package manifest

import (
	"regexp"
	"slices"
)

var setsWebhook = regexp.MustCompile(`(?s)\bconversion\b.*\b(strategy|value)["']?\s*:\s*["']?Webhook\b`)

// patchEntries returns the items of a kustomization's lists of patches. Any other document has none.
func patchEntries(root *node) []entry {
	return slices.Concat(root.at("patches").entries, root.at("patchesJson6902").entries, root.at("patchesStrategicMerge").entries)
}

// inlineWebhookPatches returns, as patches of their own, those in a kustomization's text that give a CRD a conversion webhook.
func inlineWebhookPatches(kustomization *node) (patches []*node) {
	for _, item := range patchEntries(kustomization) {
		text := item.value.stringAt("patch") + item.value.stringAt()
		if !setsWebhook.MatchString(text) {
			continue
		}
		name := item.value.stringAt("target", "name")
		if name == "" {
			name = nameInPatch(text)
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

func nameInPatch(text string) string {
	if partials := Parse("", []byte(text)).Partials; len(partials) > 0 {
		return partials[0].Name
	}
	return ""
}
