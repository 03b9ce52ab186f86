package kustomize

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/crdgate/crdgate/internal/resource"
	"github.com/crdgate/crdgate/internal/source"
)

// leniency says how much of a kustomization is given up so that it builds without its foreign entries.
type leniency int

const (
	// asWritten only takes the foreign entries out.
	asWritten leniency = iota
	// withTargets also lets a patch find no object, as one for a remote object does.
	withTargets
	// withoutCopying also drops what copies values between objects, after which the objects may lack some.
	withoutCopying
)

// inMemory returns where a path of the tree is for Kustomize.
func inMemory(name string) string {
	return path.Join("/", name)
}

// input returns the files that a kustomization reads. texts holds their contents.
func (k *kustomization) input(texts map[*source.File][]byte, lenient leniency) Input {
	input := Input{Root: inMemory(k.folder), Files: map[string][]byte{}, isSetting: map[string]bool{}}
	for _, r := range k.allReferences {
		if r.file != nil || r.role == asData && r.path != "" {
			input.Files[inMemory(r.path)] = texts[r.file]
			input.isSetting[inMemory(r.path)] = input.isSetting[inMemory(r.path)] || r.role != asResource
		}
	}
	for _, owner := range k.closure() {
		name := inMemory(path.Join(owner.folder, "kustomization.yaml"))
		input.Files[name], input.isSetting[name] = owner.local(texts, lenient), true
	}
	return input
}

// local returns the kustomization's text without anything that Kustomize would fetch or run, and with the origins of objects switched on.
func (k *kustomization) local(texts map[*source.File][]byte, lenient leniency) []byte {
	spec, isValid := k.decode()
	if !isValid {
		return k.settings
	}
	isForeign := func(entry string) bool { return slices.Contains(k.foreign, entry) }
	for _, list := range []*[]string{&spec.Resources, &spec.Components, &spec.Generators, &spec.Transformers, &spec.Validators, &spec.Crds, &spec.Configurations} {
		*list = slices.DeleteFunc(*list, isForeign)
		for i, entry := range *list {
			// The files in memory have no symlinks.
			if r := k.reference(entry); r.folder != nil {
				(*list)[i] = relative(k.folder, r.folder.folder)
			}
		}
	}
	if isForeign(spec.OpenAPI["path"]) {
		spec.OpenAPI = nil
	}
	isForeignPatch := func(patch types.Patch) bool { return isForeign(patch.Path) }
	spec.Patches, spec.PatchesJson6902 = slices.DeleteFunc(spec.Patches, isForeignPatch), slices.DeleteFunc(spec.PatchesJson6902, isForeignPatch)              //nolint:staticcheck // Kustomize still reads it.
	spec.PatchesStrategicMerge = slices.DeleteFunc(spec.PatchesStrategicMerge, func(patch types.PatchStrategicMerge) bool { return isForeign(string(patch)) }) //nolint:staticcheck // Kustomize still reads it.
	spec.HelmCharts, spec.HelmGlobals, spec.BuildMetadata = nil, nil, []string{types.OriginAnnotations}
	if lenient >= withTargets {
		k.giveTargets(&spec, texts)
	}
	if lenient >= withoutCopying {
		spec.Replacements, spec.Vars, spec.ConfigMapGenerator, spec.SecretGenerator = nil, nil, nil, nil //nolint:staticcheck // Kustomize still reads it.
	}
	text, _ := json.Marshal(spec) // It was decoded from JSON.
	return text
}

func (k *kustomization) reference(written string) reference {
	if at := slices.IndexFunc(k.references, func(r reference) bool { return r.written == written }); at >= 0 {
		return k.references[at]
	}
	return reference{}
}

// giveTargets aims each merge patch at the object that it names. Kustomize refuses a patch without a target that finds no object.
func (k *kustomization) giveTargets(spec *types.Kustomization, texts map[*source.File][]byte) {
	patches := mayMerge(spec)
	spec.Patches, spec.PatchesStrategicMerge = nil, nil //nolint:staticcheck // Kustomize still reads it.
	for _, patch := range patches {
		if patch.Target != nil {
			spec.Patches = append(spec.Patches, patch)
			continue
		}
		text := []byte(patch.Patch)
		if f := k.reference(patch.Path).file; f != nil {
			text = texts[f]
		}
		parts, _ := resource.Parse(text) // The build as written has reported what cannot be read.
		for _, part := range parts {
			_, name := part.Name()
			target := &types.Selector{ResId: resid.ResId{Gvk: resid.Gvk{Kind: part.Kind}, Name: regexp.QuoteMeta(name)}}
			spec.Patches = append(spec.Patches, types.Patch{Patch: string(part.Root().JSON()), Target: target, Options: patch.Options})
		}
	}
}
