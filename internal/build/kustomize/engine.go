package kustomize

import (
	"encoding/json"
	"errors"
	"net/http"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/sandbox"
	"github.com/crdgate/crdgate/internal/crdfile"
)

// Run is the job that does `kustomize build`, on files in memory. Plugins, functions and Helm are off.
var Run = sandbox.Job[Input, Output]{Argument: "--build-kustomization", Tool: "Kustomize", Do: run}

// Input is a kustomization with all that it reads.
type Input struct {
	// Files holds the contents by their absolute paths, and Root is one of their folders.
	Files map[string][]byte
	Root  string
	// isSetting holds the files that say what to do with the resources: kustomizations, patches and the like.
	isSetting map[string]bool
}

// Output is what a kustomization builds.
type Output struct {
	// Failure is Kustomize's error, or empty.
	Failure string
	Objects []Object
}

// Object is one object of an Output.
type Object struct {
	APIVersion, Kind, Name string
	// Origin is the path of the object's file from the root. It is empty for a generated object.
	Origin string
	JSON   []byte
	// IsKept says that the object is marked not to be pruned.
	IsKept bool
	// Service is the object itself if it is one, or what a CRD's conversion webhook calls.
	Service build.Service
}

// offline refuses every request. Remote resources are taken out before Kustomize runs, so this only guards against a way that we missed.
// Kustomize cannot run git either, since the sandbox has no PATH.
type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("crdgate lets Kustomize fetch nothing")
}

func run(input Input, limits sandbox.Limits) Output {
	http.DefaultTransport = offline{}
	objects, err := kustomize(input)
	if err != nil {
		return Output{Failure: err.Error()}
	}
	size := 0
	for _, o := range objects {
		size += len(o.JSON)
	}
	limits.CheckOutput(size)
	return Output{Objects: objects}
}

func kustomize(input Input) (objects []Object, err error) {
	options := krusty.MakeDefaultOptions()
	// Flux builds this way too. There is no file here but those of the tree.
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(newMemory(input.Files), input.Root)
	if err != nil {
		return nil, err
	}
	for _, r := range built.Resources() {
		o := Object{APIVersion: r.GetApiVersion(), Kind: r.GetKind(), Name: r.GetName(), IsKept: build.IsNeverPruned(r.GetAnnotations()) || build.IsNeverPruned(r.GetLabels())}
		if origin, _ := r.GetOrigin(); origin != nil {
			o.Origin = origin.Path
		}
		if err := r.SetOrigin(nil); err != nil {
			return nil, err
		}
		if o.JSON, err = r.MarshalJSON(); err != nil {
			return nil, err
		}
		objects = append(objects, o.reduced())
	}
	return objects, nil
}

func (o Object) isCRD() bool {
	return crdfile.IsDefinition(o.APIVersion, o.Kind)
}

// reduced fills in the Service, and leaves of a CRD's metadata only the name, so that overlays which only label it give the same.
func (o Object) reduced() Object {
	switch {
	case o.APIVersion == "v1" && o.Kind == "Service":
		var service map[string]any
		_ = json.Unmarshal(o.JSON, &service) // Kustomize has just written it.
		o.Service = build.ServiceOf(service)
	case o.isCRD():
		var whole struct{ Spec json.RawMessage }
		var spec struct{ Conversion any }
		_ = json.Unmarshal(o.JSON, &whole)
		_ = json.Unmarshal(whole.Spec, &spec)
		o.Service = build.WebhookOf(map[string]any{"spec": map[string]any{"conversion": spec.Conversion}})
		o.JSON, _ = json.Marshal(map[string]any{"apiVersion": o.APIVersion, "kind": o.Kind, "metadata": map[string]any{"name": o.Name}, "spec": whole.Spec})
	}
	return o
}
