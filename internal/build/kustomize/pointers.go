package kustomize

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/resource"
	"github.com/crdgate/crdgate/internal/source"
)

// pointer is a Flux Kustomization or a source of an Argo CD Application.
type pointer struct {
	file           *source.File
	name, folder   string
	prunes, isFlux bool
	source         string
	// line is that of the path.
	line   finding.Location
	labels map[string]string
	// overlay has the patches and components that it adds, or is nil.
	overlay *overlay

	// ownName lacks the namespace, and isOrphaning says that deleting the object leaves what it applied.
	ownName     string
	isOrphaning bool
	clusters    []cluster
}

// id is the same on both sides of a change. The sources of one Application differ in their order.
func (p pointer) id() string {
	return fmt.Sprint(p.file.Path, " ", p.name, " ", p.source)
}

type overlay struct {
	Patches    []types.Patch `json:"patches,omitempty"`
	Components []string      `json:"components,omitempty"`
	Resources  []string      `json:"resources,omitempty"`
}

// wrap returns a kustomization that does what a pointer adds, in a folder that is named for the pointer. It is nil if the tree lacks what that points at.
func (t *tree) wrap(ctx context.Context, p pointer) (_ *kustomization, err error) {
	k := &kustomization{folder: path.Join("@"+p.file.Path, p.name), file: p.file}
	added := cmp.Or(p.overlay, &overlay{})
	wrapper := overlay{Patches: added.Patches}
	for _, name := range t.resourcesIn(p.folder) {
		wrapper.Resources = append(wrapper.Resources, relative(k.folder, name))
	}
	if wrapper.Resources == nil {
		return nil, nil
	}
	for _, component := range added.Components {
		wrapper.Components = append(wrapper.Components, relative(k.folder, path.Join(p.folder, component)))
	}
	k.settings, _ = json.Marshal(wrapper) // It was decoded from JSON.
	if k.text, err = read(ctx, p.file); err != nil {
		return nil, err
	}
	return k, t.link(ctx, k)
}

// resourcesIn returns what Flux applies of a folder: its kustomization, or else the YAML files and kustomizations below it.
func (t *tree) resourcesIn(folder string) (names []string) {
	for _, f := range t.side.Below(folder) {
		name := f.Path
		for parent := path.Dir(name); parent != path.Dir(folder); parent = path.Dir(parent) {
			if t.byFolder[parent] != nil {
				name = parent
			}
		}
		if (name != f.Path || slices.Contains([]string{".yaml", ".yml"}, path.Ext(name))) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func relative(from, to string) string {
	name, err := filepath.Rel(from, to)
	if err != nil {
		return to
	}
	return filepath.ToSlash(name)
}

// maxPointerFile is far above the size of any file of such objects, and spares reading large CRDs.
const maxPointerFile = 256 << 10

func (b *Builder) findPointers(ctx context.Context, side *source.Snapshot) (pointers []pointer, _ error) {
	files := slices.DeleteFunc(slices.Clone(side.Below(".")), func(f *source.File) bool {
		return f.Kind != source.Regular || !source.IsManifestName(f.Path) || !b.admits(f.Path) || source.IsFixturePath(f.Path)
	})
	if err := side.Prefetch(ctx, files); err != nil {
		return nil, err
	}
	for _, f := range files {
		known, isRead := b.pointers.Load(f.Hash())
		if !isRead && f.Size() <= maxPointerFile {
			data, err := f.Read(ctx)
			if err != nil {
				return nil, err
			}
			known = pointersIn(data)
			b.pointers.Store(f.Hash(), known)
		}
		own, _ := known.([]pointer)
		for _, p := range own {
			p.file, p.line.File = f, f.Name()
			pointers = append(pointers, p)
		}
	}
	return pointers, nil
}

func pointersIn(data []byte) (pointers []pointer) {
	const flux, argo = "kustomize.toolkit.fluxcd.io/", "argoproj.io/"
	objects, _ := resource.Parse(data, flux, argo) // What cannot be read points at nothing.
	for _, o := range objects {
		namespace, name := o.Name()
		add := func(at manifest.Path, additions *manifest.Node, prunes bool) {
			p := pointer{name: path.Base(namespace + "-" + name), folder: path.Clean("./" + o.Root().At(at...).StringAt("path")), prunes: prunes, isFlux: o.Kind == "Kustomization"}
			deletion := o.Root().StringAt("spec", "deletionPolicy")
			p.ownName, p.isOrphaning = name, deletion == "Orphan" || !prunes && deletion != "Delete" && deletion != "WaitForTermination"
			p.source = strings.Join(at, ".")
			p.line.Line, p.line.Text = o.Locate(append(at, "path"))
			_ = json.Unmarshal(o.Root().At("metadata", "labels").JSON(), &p.labels) // The server refuses what is malformed.
			if additions.Has("patches") || additions.Has("components") {
				p.overlay = &overlay{}
				_ = json.Unmarshal(additions.JSON(), p.overlay) // The tool refuses what is malformed.
			}
			pointers = append(pointers, p)
		}
		switch spec := o.Root().At("spec"); {
		case o.Kind == "Kustomization" && strings.HasPrefix(o.APIVersion, flux):
			add(manifest.Path{"spec"}, spec, spec.ScalarAt("prune") != "false")
		case o.Kind == "Application" && strings.HasPrefix(o.APIVersion, argo):
			sources := []manifest.Path{{"spec", "source"}}
			for i := range spec.At("sources").Entries {
				sources = append(sources, manifest.Path{"spec", "sources", strconv.Itoa(i)})
			}
			for _, at := range sources {
				if source := o.Root().At(at...); source.Has("path") {
					// Someone may still prune by hand.
					add(at, source.At("kustomize"), true)
				}
			}
		}
	}
	return pointers
}

// withInheritedPatches gives each Flux Kustomization the patches that the one which applies it sets in its spec, as is done for defaults.
func withInheritedPatches(pointers []pointer) []pointer {
	result := slices.Clone(pointers)
	for _, parent := range pointers {
		for _, patch := range cmp.Or(parent.overlay, &overlay{}).Patches {
			var nested struct{ Spec overlay }
			if patch.Target == nil || patch.Target.Kind != "Kustomization" || yaml.Unmarshal([]byte(patch.Patch), &nested) != nil || nested.Spec.Patches == nil {
				continue
			}
			selector, err := labels.Parse(patch.Target.LabelSelector)
			for i, child := range pointers {
				isSelected := err == nil && selector.Matches(labels.Set(child.labels)) && strings.HasSuffix(child.name, patch.Target.Name)
				if isSelected && child.isFlux && strings.HasPrefix(child.file.Path, parent.folder+"/") {
					result[i].overlay = &overlay{Patches: nested.Spec.Patches, Components: cmp.Or(child.overlay, &overlay{}).Components}
				}
			}
		}
	}
	return result
}
