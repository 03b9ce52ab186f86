package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	crdKind = "CustomResourceDefinition"
	v1      = "apiextensions.k8s.io/v1"
	v1beta1 = "apiextensions.k8s.io/v1beta1"
)

// lfsPointerStart begins every Git LFS pointer.
const lfsPointerStart = "version https://git-lfs.github.com/spec/"

var (
	kindKey       = regexp.MustCompile(`(?m)(^|[\s{,])["']?kind["']?[ \t]*:`)
	apiVersionKey = regexp.MustCompile(`(?m)(^|[\s{,])["']?apiVersion["']?[ \t]*:`)
)

// LooksLikeManifest reports whether a file has a Kubernetes object of any kind, readable or not.
func LooksLikeManifest(data []byte) bool {
	text, err := decode(data)
	return err == nil && (kindKey.MatchString(text) && apiVersionKey.MatchString(text) || claim(text) > 0 || strings.Contains(text, "acceptedNames"))
}

// mayHoldCRD spares the parsing of nearly all text that holds no CRD.
func mayHoldCRD(text string) bool {
	return strings.Contains(text, crdKind) || strings.Contains(text, xrdKind) || strings.Contains(text, "acceptedNames")
}

// crdsIn returns the CRDs and XRDs that root is, or that it lists.
func crdsIn(root *node) []*node {
	kind := root.stringAt("kind")
	var items *node
	switch {
	case kind == crdKind, isXRD(root):
		return []*node{root}
	case !root.has("kind") && !root.has("apiVersion") && root.has("status", "acceptedNames") && root.has("spec"):
		// The API server leaves the type out of a list's items, and Go clients out of all that they save.
		return []*node{root.with("kind", crdKind).with("apiVersion", apiVersionByShape(root))}
	case root.kind == listNode:
		items = root
	case kind == "Template":
		items = root.at("objects")
	case len(patchEntries(root)) > 0:
		return inlineWebhookPatches(root)
	case kind == "" || strings.HasSuffix(kind, "List"):
		items = root.at("items")
	default:
		return nil
	}
	var found []*node
	for _, item := range items.entries {
		// Lists of references, such as a Kustomize patch's targets, name the kind too, but have no metadata.
		if kind == crdKind+"List" && item.value.has("metadata") && !item.value.has("kind") {
			found = append(found, item.value.with("kind", crdKind).with("apiVersion", root.stringAt("apiVersion")))
		} else if item.value.has("metadata") || item.value.has("items") {
			found = append(found, crdsIn(item.value)...)
		}
	}
	return found
}

// apiVersionByShape tells the API of a CRD that does not name it.
func apiVersionByShape(crd *node) string {
	for _, onlyInV1beta1 := range []string{"version", "validation", "subresources", "additionalPrinterColumns"} {
		if crd.has("spec", onlyInV1beta1) {
			return v1beta1
		}
	}
	return v1
}

// isWhole gives a template the credit for what its spec lacks, since patches are not templates.
func isWhole(crd *node) bool {
	return isTemplated(crd.at("spec")) || crd.has("spec", "names") && (crd.has("spec", "versions") || crd.has("spec", "version"))
}

var (
	kindLine = regexp.MustCompile(`^([ \t-]*|[ \t]*[{\[].*|.*,[ \t]*)["']?kind["']?[ \t]*:?[ \t]*["']?(?:` + crdKind + `|` + xrdKind + `)\b`)
	listLine = regexp.MustCompile(`(?m)^["']?(items|objects)["']?[ \t]*:`)
	topLine  = regexp.MustCompile(`(?m)^["']?kind["']?[ \t]*:`)
)

// claim returns the line on which text that cannot be parsed says that it is a
// CRD, or 0. A kind further in, as in an RBAC rule or a patch's target, is no claim.
func claim(text string) int {
	isNestedCRD := sync.OnceValue(func() bool {
		isOtherObject := topLine.MatchString(text) && !listLine.MatchString(text)
		return strings.Contains(text, "names") && strings.Contains(text, "apiextensions") && !isOtherObject
	})
	number := 0
	for line := range strings.Lines(text) {
		// The patterns are slow on a large text, and few lines name the kind.
		if number++; !mayHoldCRD(line) {
			continue
		}
		if match := kindLine.FindStringSubmatch(line); match != nil && (match[1] == "" || isNestedCRD()) {
			return number
		}
	}
	return 0
}

// Placeholder stands in a Document's Name for what a template produces.
const Placeholder = "{{…}}"

// nameOf returns a CRD's name. Where a template produces it, it is spelled out as the server demands.
func nameOf(crd *node) string {
	if crd.at("metadata", "name").kind != templatedNode && (crd.has("metadata", "name") || !isTemplated(crd.at("metadata"))) {
		return crd.stringAt("metadata", "name")
	}
	return cmp.Or(crd.stringAt("spec", "names", "plural"), Placeholder) + "." + cmp.Or(crd.stringAt("spec", "group"), Placeholder)
}

// Looking for more names than this takes longer than parsing.
const namesWorthSeeking = 100

// MayHold is a quick test, without parsing, of whether a file can hold a CRD or a patch with one of the names.
func MayHold(data []byte, names []string) bool {
	text, err := decode(data)
	if err != nil || !mayHoldCRD(text) {
		return strings.HasPrefix(text, lfsPointerStart)
	}
	return len(names) > namesWorthSeeking || slices.ContainsFunc(names, func(name string) bool {
		// A template may produce the name, but then spells out the plural.
		plural, _, _ := strings.Cut(name, ".")
		return strings.Contains(text, plural) || strings.Contains(plural, Placeholder)
	})
}

// MayHoldGroup is a quick test, without parsing, of whether a file can hold a CRD of one of the API groups.
func MayHoldGroup(data []byte, groups []string) bool {
	text, err := decode(data)
	return err == nil && mayHoldCRD(text) && slices.ContainsFunc(groups, func(group string) bool { return strings.Contains(text, group) })
}
