package compat

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/schema"
)

// withoutUncompiledRules returns a CRD in which each CEL rule that does not compile is true. That is the CRD itself if all compile.
func withoutUncompiledRules(c *crd.CRD) *crd.CRD {
	isEdited := false
	compiling := editedCRD(c, func(edited *apiextensions.CustomResourceDefinitionVersion) {
		version, _ := c.Version(edited.Name)
		root := version.Root()
		edited.Schema = &apiextensions.CustomResourceValidation{OpenAPIV3Schema: root.Rewritten(func(node *schema.Node, keywords *apiextensions.JSONSchemaProps) {
			if len(keywords.XValidations) == 0 {
				return
			}
			keywords.XValidations = slices.Clone(keywords.XValidations)
			for i, estimate := range apiserver.EstimateRules(node.Structural(), node.Resource) {
				if !estimate.Compiles {
					keywords.XValidations[i], isEdited = validationRule{Rule: "true"}, true
				}
			}
		})}
	})
	if !isEdited {
		return c
	}
	return compiling
}
