package crdfile

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
)

// SpecPatch is a patch that alters a CRD's spec in more than its conversion.
type SpecPatch struct {
	// Name is the CRD's, or empty if the patch names none.
	Name string
	Line int
	// Source is the text of Line.
	Source string
	// Digest is equal for patches that alter the same in the same way.
	Digest string
}

// crdPointer matches a JSON pointer into a part that only a CRD's spec has.
var crdPointer = regexp.MustCompile(`/spec/(versions/(\d+|-)|validation/openAPIV3Schema|names/(kind|plural|singular|listKind|shortNames|categories)|preserveUnknownFields)\b`)

// mergePatch returns what a partial CRD alters. One with a status is a test's assertion, and alters nothing.
func mergePatch(definition *manifest.Node) []*manifest.Entry {
	if directive := definition.Child("$patch"); directive != nil {
		return []*manifest.Entry{directive}
	}
	if missingPart(definition) != "" {
		return nil
	}
	var altered []*manifest.Entry
	for i, e := range definition.At("spec").Entries {
		if e.Key != "conversion" && !definition.Has("status") {
			altered = append(altered, &definition.At("spec").Entries[i])
		}
	}
	return altered
}

// jsonPatch returns the operations of a JSON patch that alter a CRD's spec. Unless
// the patch is known to be for a CRD, one of their paths has to show that it is.
func jsonPatch(operations *manifest.Node, isForCRD bool) []*manifest.Entry {
	var altered []*manifest.Entry
	for i, operation := range operations.Entries {
		pointer, verb := operation.Value.StringAt("path"), operation.Value.StringAt("op")
		isInSpec := strings.HasPrefix(pointer+"/", "/spec/") && !strings.HasPrefix(pointer+"/", "/spec/conversion/")
		if isInSpec && verb != "" && verb != "test" {
			altered, isForCRD = append(altered, &operations.Entries[i]), isForCRD || crdPointer.MatchString(pointer)
		}
	}
	if !isForCRD {
		return nil
	}
	return altered
}

// addSpecPatch records what a patch alters, if anything, at a line of the file.
func (f *File) addSpecPatch(name string, altered []*manifest.Entry, line int, source *manifest.Text) {
	if len(altered) == 0 {
		return
	}
	parts := make([]string, len(altered))
	for i, e := range altered {
		parts[i] = e.Key + string(e.Value.JSON())
	}
	if altered[0].Key != "" {
		slices.Sort(parts) // The order of keys means nothing, unlike that of operations.
	}
	digest := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	f.SpecPatches = append(f.SpecPatches, SpecPatch{Name: name, Line: line, Source: source.Line(line), Digest: string(digest[:])})
}

// findOtherPatches adds those that are no document of the CRD kind: a JSON patch, and those in a kustomization's text.
func (f *File) findOtherPatches(text string) {
	isKustomization := len(f.Documents) == 0 && f.Mentions && strings.Contains(text, "patches")
	mayBeJSONPatch := len(f.Documents) == 0 && strings.Contains(text, "/spec/") && crdPointer.MatchString(text)
	if !isKustomization && !mayBeJSONPatch {
		return
	}
	source := manifest.NewText(text)
	for _, section := range manifest.SectionsWhere(text, func(string) bool { return true }) {
		roots, _ := manifest.ReadSection(section.Text)
		for _, root := range roots {
			if operations := jsonPatch(root, false); root.Kind == manifest.ListNode && len(operations) > 0 {
				f.addSpecPatch("", operations, section.Offset+operations[0].Line, source)
			}
			for _, item := range patchEntries(root) {
				name, altered := inlinePatch(item.Value)
				f.addSpecPatch(name, altered, section.Offset+item.Line, source)
			}
		}
	}
}

// inlinePatch returns what an item of a kustomization's list of patches alters in the CRD of a name.
func inlinePatch(item *manifest.Node) (name string, altered []*manifest.Entry) {
	name, targetsCRD := item.StringAt("target", "name"), item.StringAt("target", "kind") == crd.Kind
	roots, _ := manifest.ReadSection(item.StringAt("patch") + item.StringAt())
	switch {
	case len(roots) == 0:
		return name, nil
	case roots[0].Kind == manifest.ListNode:
		return name, jsonPatch(roots[0], targetsCRD)
	case targetsCRD:
		return name, mergePatch(roots[0])
	case roots[0].StringAt("kind") == crd.Kind:
		return nameOf(roots[0]), mergePatch(roots[0])
	}
	return name, nil
}

// patchEntries returns the items of the lists of patches in a kustomization, or in a Flux Kustomization. Any other document has none.
func patchEntries(root *manifest.Node) []manifest.Entry {
	if strings.HasPrefix(root.StringAt("apiVersion"), "kustomize.toolkit.fluxcd.io/") {
		root = root.At("spec")
	}
	return slices.Concat(root.At("patches").Entries, root.At("patchesJson6902").Entries, root.At("patchesStrategicMerge").Entries)
}
