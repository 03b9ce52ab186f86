package crd

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	kjson "sigs.k8s.io/json"

	"github.com/crdgate/crdgate/internal/manifest"
)

// Load decodes, defaults and converts a document as the API server would on
// create. It reads past faults where it can, and lists them in the result.
func Load(doc *manifest.Document) (*CRD, error) {
	data := doc.JSON()
	c := &CRD{Doc: doc, V1beta1: doc.APIVersion == v1beta1.SchemeGroupVersion.String(), Size: len(data), roots: new(sync.Map)}
	decode := decodeV1
	if c.V1beta1 {
		decode = decodeV1beta1
	}

	data, err := c.adoptLeftovers(data)
	if err != nil {
		return nil, err
	}
	result, err := decode(data)
	if err != nil {
		if data, c.Malformed, err = dropMalformed(data, decode); err != nil {
			return nil, err
		}
		if result, err = decode(data); err != nil {
			return nil, fmt.Errorf("decoding the CRD: %w", err)
		}
	}

	c.Internal, c.Spec, c.StoredVersions = result.internal, &result.internal.Spec, result.storedVersions
	// Crossplane drops the keywords that it does not know before the server sees them.
	for _, strict := range result.strictErrors {
		if unknown, ok := errors.AsType[kjson.FieldError](strict); ok && doc.XRD == "" {
			c.Unknown = append(c.Unknown, c.resolveDotted(unknown.FieldPath()))
		}
	}
	c.Gaps = slices.DeleteFunc(c.Unreadable(), func(path manifest.Path) bool { return !c.BearsOnObjects(path) })
	return c, nil
}

type decoded struct {
	internal       *apiextensions.CustomResourceDefinition
	storedVersions []string
	strictErrors   []error
}

type decoder func(data []byte) (decoded, error)

func decodeV1(data []byte) (decoded, error) {
	var external v1.CustomResourceDefinition
	strictErrors, err := kjson.UnmarshalStrict(data, &external, kjson.DisallowUnknownFields)
	if err != nil {
		return decoded{}, err
	}
	result := decoded{&apiextensions.CustomResourceDefinition{}, external.Status.StoredVersions, strictErrors}
	external.Status = v1.CustomResourceDefinitionStatus{} // the server discards it
	v1.SetObjectDefaults_CustomResourceDefinition(&external)
	return result, v1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&external, result.internal, nil)
}

func decodeV1beta1(data []byte) (decoded, error) {
	var external v1beta1.CustomResourceDefinition
	// No server that took v1beta1 refused unknown fields.
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &external); err != nil {
		return decoded{}, err
	}
	result := decoded{internal: &apiextensions.CustomResourceDefinition{}, storedVersions: external.Status.StoredVersions}
	external.Status = v1beta1.CustomResourceDefinitionStatus{}
	v1beta1.SetObjectDefaults_CustomResourceDefinition(&external)
	return result, v1beta1.Convert_v1beta1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&external, result.internal, nil)
}
