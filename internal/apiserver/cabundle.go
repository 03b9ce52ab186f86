package apiserver

import (
	"encoding/base64"
	"errors"

	"k8s.io/apiserver/pkg/util/webhook"
)

// ValidateCABundle returns why the server would not establish a CRD with this caBundle, which is in base64.
func ValidateCABundle(encoded string) error {
	bundle, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return err
	}
	if errs := webhook.ValidateCABundle(nil, bundle); len(errs) > 0 {
		return errors.New(errs[0].Detail)
	}
	return nil
}
