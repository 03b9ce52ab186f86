package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/crdgate/crdgate/internal/manifest"
)

var crds = apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")

// Preview is what applying a CRD to the cluster would do.
type Preview struct {
	// Live is the CRD that the cluster has, or nil.
	Live *manifest.Document
	// Next is the file's document with the spec that the cluster would have.
	Next *manifest.Document
	// Refusal is why the server refuses the CRD, if it does.
	Refusal []metav1.StatusCause
	// NoDryRun says why the server was not asked, or did not answer. It is empty if it did.
	NoDryRun string
}

// Preview reads the live CRD of a document's name, and asks the server for a dry-run apply of the document.
func (c *Cluster) Preview(ctx context.Context, doc *manifest.Document) (*Preview, error) {
	if doc.Name == "" || strings.Contains(doc.Name, manifest.Placeholder) {
		return nil, fmt.Errorf("%s has a CRD without a name, or with one that a template produces; render it first", doc.File)
	}
	live, err := c.client.Resource(crds).Get(ctx, doc.Name, metav1.GetOptions{})
	p := &Preview{}
	switch {
	case isAbsent(err, doc.Name):
		live = nil
	case err != nil:
		return nil, fmt.Errorf("reading the CRD %s from %s: %w", doc.Name, c.Server, err)
	default:
		if p.Live, err = documentOf(live); err != nil {
			return nil, err
		}
	}

	spec, err := c.dryRun(ctx, doc, live, p)
	if err != nil {
		return nil, fmt.Errorf("the dry run of %s: %w", doc.Name, err)
	}
	if spec == nil {
		spec = mergeLocally(doc, live, cmp.Or(c.FieldManager, deployerOf(live)))
	}
	if p.Next = doc; spec != nil {
		data, _ := json.Marshal(spec) // it was decoded from JSON
		p.Next, err = doc.With("spec", data)
	}
	return p, err
}

// isAbsent tells the API server's answer from the 404 of a proxy or a wrong address, which would make every CRD look new.
func isAbsent(err error, name string) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) &&
		(status.ErrStatus.Details == nil || cmp.Or(status.ErrStatus.Details.Name, name) == name)
}

// documentOf leaves out the metadata, whose server-side fields would pass for faults that the file had before.
func documentOf(live *unstructured.Unstructured) (*manifest.Document, error) {
	storedVersions, _, _ := unstructured.NestedStringSlice(live.Object, "status", "storedVersions")
	data, err := json.MarshalIndent(map[string]any{
		"apiVersion": live.GetAPIVersion(), "kind": live.GetKind(),
		"metadata": map[string]any{"name": live.GetName(), "annotations": withoutLastApplied(live.GetAnnotations())},
		"spec":     live.Object["spec"], "status": map[string]any{"storedVersions": storedVersions},
	}, "", " ")
	if err != nil {
		return nil, err
	}
	file := manifest.Parse("the cluster's "+live.GetName(), data)
	if len(file.Documents) != 1 {
		return nil, fmt.Errorf("the server's answer for %s is not a whole CRD", live.GetName())
	}
	return file.Documents[0], nil
}

func withoutLastApplied(annotations map[string]string) map[string]string {
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	return annotations
}

// dryRun returns the spec that the server would store, or else nil and says why in the preview.
func (c *Cluster) dryRun(ctx context.Context, doc *manifest.Document, live *unstructured.Unstructured, p *Preview) (map[string]any, error) {
	if doc.APIVersion != crds.GroupVersion().String() {
		p.NoDryRun = "it is not in " + crds.GroupVersion().String()
		return nil, nil
	}
	if hasTemplatedSpec(doc) {
		p.NoDryRun = "a template produces a part of it"
		return nil, nil
	}
	body, err := applyBody(doc)
	if err != nil {
		return nil, err
	}
	result, err := c.client.Resource(crds).Patch(ctx, doc.Name, types.ApplyPatchType, body, metav1.PatchOptions{
		DryRun: []string{metav1.DryRunAll}, FieldManager: cmp.Or(c.FieldManager, applierOf(live), "crdgate"), Force: new(true),
	})
	status, _ := errors.AsType[*apierrors.StatusError](err)
	switch {
	case err == nil:
		spec, _ := result.Object["spec"].(map[string]any)
		return spec, nil
	case status == nil:
		return nil, err
	case isRefusal(status.ErrStatus):
		p.Refusal = causesOf(status.ErrStatus)
	case apierrors.IsForbidden(err):
		p.NoDryRun = "a dry run is forbidden"
	default:
		return nil, err
	}
	return nil, nil
}

func hasTemplatedSpec(doc *manifest.Document) bool {
	for _, path := range doc.Templated {
		if len(path) == 0 || path[0] == "spec" {
			return true
		}
	}
	return false
}

// applyBody leaves out the server-side fields. Rules report those, and they would hide the server's verdict on the rest.
func applyBody(doc *manifest.Document) ([]byte, error) {
	metadata := map[string]any{"name": doc.Name}
	for _, key := range []string{"labels", "annotations"} {
		if value, ok := doc.Value(manifest.Path{"metadata", key}); ok {
			metadata[key] = value
		}
	}
	spec, _ := doc.Value(manifest.Path{"spec"})
	return json.Marshal(map[string]any{"apiVersion": doc.APIVersion, "kind": "CustomResourceDefinition", "metadata": metadata, "spec": spec})
}

// isRefusal reports whether an error is about the CRD itself, and not about the caller or the server's health.
func isRefusal(status metav1.Status) bool {
	switch status.Code {
	case http.StatusUnprocessableEntity, http.StatusBadRequest, http.StatusRequestEntityTooLarge:
		return true
	case http.StatusForbidden:
		// Admission webhooks and policies.
		return strings.Contains(status.Message, "denied the request") || strings.Contains(status.Message, "denied request")
	}
	// Server-side apply answers an unknown field or a wrong type with 500.
	return strings.Contains(status.Message, "failed to create typed patch object")
}

func causesOf(status metav1.Status) []metav1.StatusCause {
	if status.Details != nil && len(status.Details.Causes) > 0 {
		return status.Details.Causes
	}
	return []metav1.StatusCause{{Message: status.Message}}
}
