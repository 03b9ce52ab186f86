package apiserver

import (
	"encoding/json"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
)

// StoredSize returns the bytes that etcd holds for a CRD. It is stored as v1beta1, in which a schema that all versions share stands once.
func StoredSize(crd *apiextensions.CustomResourceDefinition) (int, error) {
	var stored v1beta1.CustomResourceDefinition
	if err := v1beta1.Convert_apiextensions_CustomResourceDefinition_To_v1beta1_CustomResourceDefinition(submitted(crd), &stored, nil); err != nil {
		return 0, err
	}
	text, err := json.Marshal(&stored)
	return len(text), err
}
