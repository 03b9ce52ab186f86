package crdfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/resource"
)

const (
	v1      = "apiextensions.k8s.io/v1"
	v1beta1 = "apiextensions.k8s.io/v1beta1"
)

var (
	kindKey       = regexp.MustCompile(`(?m)(^|[\s{,])["']?kind["']?[ \t]*:`)
	apiVersionKey = regexp.MustCompile(`(?m)(^|[\s{,])["']?apiVersion["']?[ \t]*:`)
)

// LooksLikeManifest reports whether a file has a Kubernetes object of any kind, readable or not.
func LooksLikeManifest(data []byte) bool {
	text, err := manifest.Decode(data)
	return err == nil && (kindKey.MatchString(text) && apiVersionKey.MatchString(text) || claim(text) > 0 || strings.Contains(text, "acceptedNames"))
}

// mayHoldCRD spares the parsing of nearly all text that holds no CRD.
func mayHoldCRD(text string) bool {
	return strings.Contains(text, crd.Kind) || strings.Contains(text, crd.XRDKind) || strings.Contains(text, "acceptedNames")
}

// crdsIn returns the CRDs and XRDs that root is, or that it lists.
func crdsIn(root *manifest.Node) []*manifest.Node {
	kind := root.StringAt("kind")
	var items *manifest.Node
	switch {
	case kind == crd.Kind, crd.IsXRD(root):
		return []*manifest.Node{root}
	case !root.Has("kind") && !root.Has("apiVersion") && root.Has("status", "acceptedNames") && root.Has("spec"):
		// The API server leaves the type out of a list's items, and Go clients out of all that they save.
		return []*manifest.Node{root.With("kind", crd.Kind).With("apiVersion", apiVersionByShape(root))}
	case root.Kind == manifest.ListNode:
		items = root
	case kind == "Template":
		items = root.At("objects")
	case kind == "" || strings.HasSuffix(kind, "List"):
		items = root.At("items")
	default:
		return nil
	}
	var found []*manifest.Node
	for _, item := range items.Entries {
		// Lists of references, such as a Kustomize patch's targets, name the kind too, but have no metadata.
		if kind == crd.Kind+"List" && item.Value.Has("metadata") && !item.Value.Has("kind") {
			found = append(found, item.Value.With("kind", crd.Kind).With("apiVersion", root.StringAt("apiVersion")))
		} else if item.Value.Has("metadata") || item.Value.Has("items") {
			found = append(found, crdsIn(item.Value)...)
		}
	}
	return found
}

// apiVersionByShape tells the API of a CRD that does not name it.
func apiVersionByShape(definition *manifest.Node) string {
	for _, onlyInV1beta1 := range []string{"version", "validation", "subresources", "additionalPrinterColumns"} {
		if definition.Has("spec", onlyInV1beta1) {
			return v1beta1
		}
	}
	return v1
}

// isWhole gives a template the credit for what its spec lacks, since patches are not templates.
func isWhole(definition *manifest.Node) bool {
	return manifest.IsTemplated(definition.At("spec")) || definition.Has("spec", "names") && (definition.Has("spec", "versions") || definition.Has("spec", "version"))
}

var (
	kindLine = regexp.MustCompile(`^([ \t-]*|[ \t]*[{\[].*|.*,[ \t]*)["']?kind["']?[ \t]*:?[ \t]*["']?(?:` + crd.Kind + `|` + crd.XRDKind + `)\b`)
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

// nameOf returns a CRD's name. Where a template produces it, it is spelled out as the server demands.
func nameOf(definition *manifest.Node) string {
	if definition.At("metadata", "name").Kind != manifest.TemplatedNode && (definition.Has("metadata", "name") || !manifest.IsTemplated(definition.At("metadata"))) {
		return definition.StringAt("metadata", "name")
	}
	return cmp.Or(definition.StringAt("spec", "names", "plural"), manifest.Placeholder) + "." + cmp.Or(definition.StringAt("spec", "group"), manifest.Placeholder)
}

// Looking for more names than this takes longer than parsing.
const namesWorthSeeking = 100

// MayHold is a quick test, without parsing, of whether a file can hold a CRD or a patch with one of the names.
func MayHold(data []byte, names []string) bool {
	text := manifest.Searchable(data)
	if !mayHoldCRD(text) {
		return manifest.Opaque(data) != ""
	}
	return len(names) > namesWorthSeeking || slices.ContainsFunc(names, func(name string) bool {
		// A template may produce the name, but then spells out the plural.
		plural, _, _ := strings.Cut(name, ".")
		return strings.Contains(text, plural) || strings.Contains(plural, manifest.Placeholder)
	})
}

// MayHoldGroup is a quick test, without parsing, of whether a file can hold a CRD of one of the API groups.
func MayHoldGroup(data []byte, groups []string) bool {
	text := manifest.Searchable(data)
	return mayHoldCRD(text) && slices.ContainsFunc(groups, func(group string) bool { return strings.Contains(text, group) })
}

// IsDefinition reports whether objects of a type are CRDs, or XRDs, whose CRDs come and go with them.
func IsDefinition(apiVersion, kind string) bool {
	group, _, _ := strings.Cut(apiVersion, "/")
	return kind == crd.Kind && group == "apiextensions.k8s.io" || kind == crd.XRDKind && group == crd.XRDGroup
}

// Holds reports whether a text has a document that is meant as a CRD: a whole one, a partial one or an unreadable one.
func Holds(data []byte) bool {
	text := manifest.Searchable(data)
	// A rule or a patch that only targets the kind has neither word.
	if !mayHoldCRD(text) || !strings.Contains(text, "apiextensions.") && !strings.Contains(text, "plural") {
		return false
	}
	// Parsing every file of a chart would take longer than rendering it, and nearly all say it on one line.
	for line := range strings.Lines(text) {
		if mayHoldCRD(line) && kindLine.MatchString(line) {
			return true
		}
	}
	file := Parse("", data)
	return len(file.Documents)+len(file.Partials)+len(file.Problems) > 0
}

// generators are the tools that derive CRDs from objects of their own, by the kind and API group of those.
var generators = []struct{ kind, group, tool string }{
	{"ResourceGraphDefinition", "kro.run/", "kro"},
	{"APIResourceSchema", "apis.kcp.io/", "kcp"},
	{"ConstraintTemplate", "templates.gatekeeper.sh/", "Gatekeeper"},
}

// generatorInput describes the first object in a text from which another tool derives a CRD, or returns "".
func generatorInput(text string) string {
	for _, g := range generators {
		if !strings.Contains(text, g.group) {
			continue
		}
		objects, _ := resource.Parse([]byte(text), g.group) // The text is decoded already.
		if slices.ContainsFunc(objects, func(o *resource.Resource) bool { return o.Kind == g.kind && strings.HasPrefix(o.APIVersion, g.group) }) {
			return fmt.Sprintf("%s derives a CRD from its %s", g.tool, g.kind)
		}
	}
	return ""
}
