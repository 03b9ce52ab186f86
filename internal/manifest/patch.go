package manifest

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"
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
func mergePatch(crd *node) []*entry {
	if missingPart(crd) != "" {
		return nil
	}
	var altered []*entry
	for i, e := range crd.at("spec").entries {
		if e.key != "conversion" && !crd.has("status") {
			altered = append(altered, &crd.at("spec").entries[i])
		}
	}
	return altered
}

// jsonPatch returns the operations of a JSON patch that alter a CRD's spec. Unless
// the patch is known to be for a CRD, one of their paths has to show that it is.
func jsonPatch(operations *node, isForCRD bool) []*entry {
	var altered []*entry
	for i, operation := range operations.entries {
		pointer, verb := operation.value.stringAt("path"), operation.value.stringAt("op")
		isInSpec := strings.HasPrefix(pointer+"/", "/spec/") && !strings.HasPrefix(pointer+"/", "/spec/conversion/")
		if isInSpec && verb != "" && verb != "test" {
			altered, isForCRD = append(altered, &operations.entries[i]), isForCRD || crdPointer.MatchString(pointer)
		}
	}
	if !isForCRD {
		return nil
	}
	return altered
}

// addSpecPatch records what a patch alters, if anything, at a line of the file.
func (f *File) addSpecPatch(name string, altered []*entry, line int, source *sourceText) {
	if len(altered) == 0 {
		return
	}
	parts := make([]string, len(altered))
	for i, e := range altered {
		parts[i] = e.key + string(e.value.json())
	}
	if altered[0].key != "" {
		slices.Sort(parts) // The order of keys means nothing, unlike that of operations.
	}
	digest := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	f.SpecPatches = append(f.SpecPatches, SpecPatch{Name: name, Line: line, Source: source.line(line), Digest: string(digest[:])})
}

// findOtherPatches adds those that are no document of the CRD kind: a JSON patch, and those in a kustomization's text.
func (f *File) findOtherPatches(text string) {
	isKustomization := len(f.Documents) == 0 && f.Mentions && strings.Contains(text, "patches")
	mayBeJSONPatch := len(f.Documents) == 0 && strings.Contains(text, "/spec/") && crdPointer.MatchString(text)
	if !isKustomization && !mayBeJSONPatch {
		return
	}
	roots, _ := readSection(text)
	source := newSourceText(text)
	for _, root := range roots {
		if operations := jsonPatch(root, false); root.kind == listNode && len(operations) > 0 {
			f.addSpecPatch("", operations, operations[0].line, source)
		}
		for _, item := range patchEntries(root) {
			name, altered := inlinePatch(item.value)
			f.addSpecPatch(name, altered, item.line, source)
		}
	}
}

// inlinePatch returns what an item of a kustomization's list of patches alters in the CRD of a name.
func inlinePatch(item *node) (name string, altered []*entry) {
	name, targetsCRD := item.stringAt("target", "name"), item.stringAt("target", "kind") == crdKind
	roots, _ := readSection(item.stringAt("patch") + item.stringAt())
	switch {
	case len(roots) == 0:
		return name, nil
	case roots[0].kind == listNode:
		return name, jsonPatch(roots[0], targetsCRD)
	case targetsCRD:
		return name, mergePatch(roots[0])
	case roots[0].stringAt("kind") == crdKind:
		return nameOf(roots[0]), mergePatch(roots[0])
	}
	return name, nil
}
