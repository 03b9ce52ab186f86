package manifest

import (
	"cmp"
	"strings"
)

// PatchFile is a file that a kustomization lists as a patch.
type PatchFile struct {
	Path string
	// TargetKind is the kind that the kustomization aims it at, if any. A JSON patch names none itself.
	TargetKind string
}

// PatchFiles returns the files that a kustomization lists as patches.
func PatchFiles(kustomization []byte) (files []PatchFile) {
	text, _ := decode(kustomization) // what is not text names no patch
	roots, _ := readSection(text)
	for _, root := range roots {
		for _, item := range patchEntries(root) {
			if path := cmp.Or(item.value.stringAt("path"), item.value.stringAt()); path != "" && !strings.Contains(path, "\n") {
				files = append(files, PatchFile{path, item.value.stringAt("target", "kind")})
			}
		}
	}
	return files
}

// JSONPatch returns the operations in a file, if it is a JSON patch.
func JSONPatch(data []byte, targetKind string) (operations []*Resource) {
	text, _ := decode(data) // what is not text is no patch
	roots, _ := readSection(text)
	for _, root := range roots {
		operations = append(operations, resourceReader{source: newSourceText(text)}.operations(root, targetKind, 0)...)
	}
	return operations
}

// inlinePatches returns the patches that a kustomization holds as block scalars, which start on the line below their key.
func (r resourceReader) inlinePatches(kustomization *node, offset int) (patches []*Resource) {
	for _, item := range patchEntries(kustomization) {
		text := cmp.Or(item.value.child("patch"), &item)
		root, locate := readYAML(text.value.stringAt(), nil)
		switch {
		case locate != nil:
		case root.kind == listNode:
			patches = append(patches, r.operations(root, item.value.stringAt("target", "kind"), offset+text.line)...)
		default:
			patches = append(patches, r.resourcesIn(root, offset+text.line)...)
		}
	}
	for _, patch := range patches {
		patch.InlinePatch = true
	}
	return patches
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// operations returns those that set a value.
func (r resourceReader) operations(patch *node, targetKind string, offset int) (found []*Resource) {
	for _, item := range patch.entries {
		pointer, ok := strings.CutPrefix(item.value.stringAt("path"), "/")
		if op := item.value.stringAt("op"); !ok || targetKind == "" || op == "remove" || op == "test" {
			continue
		}
		operation := &Resource{Kind: targetKind, root: item.value, offset: offset, source: r.source}
		for step := range strings.SplitSeq(pointer, "/") {
			// "-" appends to a list, and any index leads to the same schema.
			if step == "-" {
				step = "0"
			}
			operation.Edits = append(operation.Edits, pointerEscapes.Replace(step))
		}
		found = append(found, operation)
	}
	return found
}
