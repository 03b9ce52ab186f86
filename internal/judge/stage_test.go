package judge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

const crds = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// stage is one claim's CRD on the server, in an API group of its own, with a client that was written for the old CRD.
type stage struct {
	server
	claim
	group string
}

func (s stage) text(path ...string) string {
	value, _, _ := unstructured.NestedString(s.Old, path...)
	return value
}

func (s stage) crdPath() string {
	return crds + "/" + s.text("spec", "names", "plural") + "." + s.group
}

func (s stage) collection(version string) string {
	scope := map[string]string{"Namespaced": "/namespaces/default"}[s.text("spec", "scope")]
	return fmt.Sprintf("/apis/%s/%s%s/%s", s.group, version, scope, s.text("spec", "names", "plural"))
}

func (s stage) objectPath() string {
	name, _, _ := unstructured.NestedString(s.Witness.Object, "metadata", "name")
	return s.collection(s.Version) + "/" + name
}

func versionsOf(crd object) (versions []object) {
	for _, version := range crd["spec"].(object)["versions"].([]any) {
		versions = append(versions, version.(object))
	}
	return versions
}

// install creates or replaces the CRD, and waits until its handler shows a column of the given name.
func (s stage) install(ctx context.Context, crd object, mark string) error {
	crd = runtime.DeepCopyJSON(crd)
	crd["spec"].(object)["group"] = s.group
	var served string
	for _, version := range versionsOf(crd) {
		version["additionalPrinterColumns"] = []any{object{"name": mark, "type": "string", "jsonPath": ".kind"}}
		if version["served"] == true {
			served = version["name"].(string)
		}
	}
	var err error
	written := eventually(ctx, "a write without conflict", func() bool {
		if live, missing := s.get(ctx, s.crdPath()); missing == nil {
			crd["metadata"] = live["metadata"]
			_, err = s.send(ctx, http.MethodPut, s.crdPath(), crd, false)
		} else {
			crd["metadata"] = object{"name": s.text("spec", "names", "plural") + "." + s.group}
			_, err = s.send(ctx, http.MethodPost, crds, crd, false)
		}
		return !apierrors.IsConflict(err)
	})
	if err := errors.Join(written, err); err != nil {
		return fmt.Errorf("installing the %s CRD: %w", mark, err)
	}
	return eventually(ctx, "the "+mark+" CRD", func() bool {
		table, _ := s.client.Get().AbsPath(s.collection(served)).SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").DoRaw(ctx)
		return bytes.Contains(table, fmt.Appendf(nil, `"name":%q`, mark))
	})
}

// create replaces any earlier object with a new one, and returns it as it reads back.
func (s stage) create(ctx context.Context, sent object, lenient bool) (object, error) {
	if _, err := s.send(ctx, http.MethodDelete, s.objectPath(), nil, false); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	return s.write(ctx, http.MethodPost, s.collection(s.Version), sent, lenient)
}

func (s stage) update(ctx context.Context, sent object) error {
	live, err := s.get(ctx, s.objectPath())
	if err != nil {
		return err
	}
	sent = maps.Clone(sent)
	sent["metadata"] = live["metadata"]
	_, err = s.write(ctx, http.MethodPut, s.objectPath(), sent, false)
	return err
}

func (s stage) write(ctx context.Context, verb, path string, sent object, lenient bool) (object, error) {
	sent = maps.Clone(sent)
	sent["apiVersion"] = s.group + "/" + s.Version
	reply, err := s.send(ctx, verb, path, sent, lenient)
	if status, ok := sent["status"]; err == nil && ok && s.splitsStatus() {
		reply["status"] = status
		_, err = s.send(ctx, http.MethodPut, s.objectPath()+"/status", reply, lenient)
	}
	if err != nil {
		return nil, err
	}
	return s.get(ctx, s.objectPath())
}

func (s stage) splitsStatus() bool {
	for _, version := range versionsOf(s.Old) {
		if _, has, _ := unstructured.NestedMap(version, "subresources", "status"); has && version["name"] == s.Version {
			return true
		}
	}
	return false
}
