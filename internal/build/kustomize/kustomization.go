package kustomize

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/source"
)

// role is what a kustomization takes a file for.
type role int

const (
	asResource role = iota
	asPatch
	asPlugin
	asSettings
	// asData is a file of a ConfigMap or a Secret. Such files are often not committed, so an empty one stands in for a missing one.
	asData
)

// reference is a file or a folder that a kustomization names.
type reference struct {
	role role
	// written is as the kustomization has it, and path leads there from the root of the tree.
	written, path string
	// file is nil for a folder, and folder for a file. Both are nil for what is remote or missing.
	file   *source.File
	folder *kustomization
}

// kustomization is one kustomization file.
type kustomization struct {
	folder string
	file   *source.File
	// text is the file's, and settings is what Kustomize reads. They differ for what a Flux Kustomization or an Argo CD Application adds.
	text, settings []byte
	// isValid is false if Kustomize cannot decode the text, and will say why.
	isValid    bool
	references []reference
	// foreign holds the entries that need a download, Helm or a plugin, as they are written.
	foreign []string
}

func isKustomizationName(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

// decode returns a new copy of the kustomization's settings.
func (k *kustomization) decode() (spec types.Kustomization, isValid bool) {
	isValid = spec.Unmarshal(k.settings) == nil
	spec.FixKustomization()
	return spec, isValid
}

func (k *kustomization) isComponent() bool {
	spec, _ := k.decode()
	return spec.Kind == types.ComponentKind
}

func (k *kustomization) locate(words ...string) finding.Location {
	return build.LineWith(k.file.Name(), k.text, words...)
}

// IsRemote reports whether Kustomize would download or clone an entry.
func IsRemote(entry string) bool {
	return remote.MatchString(entry)
}

var remote = regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]*://|git::|gh:|[\w.-]+@[\w.-]+[:/]|github\.com[:/])`)

// namedBy returns all that the settings name, apart from what stands in their own text.
func namedBy(spec *types.Kustomization) (references []reference) {
	add := func(as role, names ...string) {
		for _, name := range names {
			if name != "" && !isInline(name) {
				references = append(references, reference{role: as, written: name})
			}
		}
	}
	add(asResource, slices.Concat(spec.Resources, spec.Components)...)
	add(asPlugin, slices.Concat(spec.Generators, spec.Transformers, spec.Validators)...)
	add(asSettings, slices.Concat(spec.Crds, spec.Configurations, []string{spec.OpenAPI["path"]})...)
	for _, patch := range slices.Concat(spec.Patches, spec.PatchesJson6902) { //nolint:staticcheck // Kustomize still reads it.
		add(asPatch, patch.Path)
	}
	for _, patch := range spec.PatchesStrategicMerge { //nolint:staticcheck // Kustomize still reads it.
		add(asPatch, string(patch))
	}
	for _, replacement := range spec.Replacements {
		add(asSettings, replacement.Path)
	}
	for _, generator := range generatorsOf(spec) {
		add(asData, generator.EnvSources...)
		for _, keyed := range generator.FileSources {
			add(asData, keyed[strings.Index(keyed, "=")+1:])
		}
	}
	return references
}

func generatorsOf(spec *types.Kustomization) (generators []types.GeneratorArgs) {
	for _, generator := range spec.ConfigMapGenerator {
		generators = append(generators, generator.GeneratorArgs)
	}
	for _, generator := range spec.SecretGenerator {
		generators = append(generators, generator.GeneratorArgs)
	}
	return generators
}

func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(entry, "{")
}

// closure returns the kustomization and all that it includes, each once.
func (k *kustomization) closure() []*kustomization {
	all := []*kustomization{k}
	for i := 0; i < len(all); i++ {
		for _, r := range all[i].references {
			if r.folder != nil && !slices.Contains(all, r.folder) {
				all = append(all, r.folder)
			}
		}
	}
	return all
}

// allReferences yields those of the closure, each with the kustomization that makes it.
func (k *kustomization) allReferences(yield func(*kustomization, reference) bool) {
	for _, owner := range k.closure() {
		for _, r := range owner.references {
			if !yield(owner, r) {
				return
			}
		}
	}
}

func (k *kustomization) allForeign() (entries []string) {
	for _, owner := range k.closure() {
		entries = append(entries, owner.foreign...)
	}
	return entries
}

// patches returns those of all three lists.
func (k *kustomization) patches() []types.Patch {
	spec, _ := k.decode()
	return append(mayMerge(&spec), spec.PatchesJson6902...) //nolint:staticcheck // Kustomize still reads it.
}

// mayMerge returns the patches of the two lists that can hold merge patches. An entry that may be a path or a patch is given as both.
func mayMerge(spec *types.Kustomization) (patches []types.Patch) {
	for _, entry := range spec.PatchesStrategicMerge { //nolint:staticcheck // Kustomize still reads it.
		patches = append(patches, types.Patch{Path: string(entry), Patch: string(entry)})
	}
	return append(patches, spec.Patches...)
}

// targetsOf returns the names that the patches in a file are aimed at, as far as the kustomizations give them.
func (k *kustomization) targetsOf(f *source.File) (names []string) {
	for owner, r := range k.allReferences {
		if r.file != f || r.role != asPatch {
			continue
		}
		for _, patch := range owner.patches() {
			if patch.Path == r.written && patch.Target != nil && patch.Target.Name != "" {
				names = append(names, patch.Target.Name)
			}
		}
	}
	return names
}
