package action

import "strings"

const (
	crdFile    = "crds/widgets.yaml"
	configFile = ".crdgate.yaml"
)

const widgets = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  names:
    kind: Widget
    plural: widgets
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              colour:
                type: string
              size:
                type: integer
`

const (
	sizeField  = "              size:\n                type: integer\n"
	acceptSize = "accept:\n  - crd: widgets.example.com\n    path: .spec.size\n    reason: never read by the controller\n"

	// The annotations of withUID(widgets) and sizeless.
	uidError  = "error crds/widgets.yaml:5 server-field-harmful"
	sizeError = "error crds/widgets.yaml:19 field-removed"
)

var (
	sizeless = strings.Replace(widgets, sizeField, "", 1)
	gadgets  = strings.NewReplacer("widget", "gadget", "Widget", "Gadget").Replace(widgets)
)

func withUID(crd string) string {
	return strings.Replace(crd, "\nspec:\n", "\n  uid: 17974089-48f8-4acc-ab0c-5b291efc89e6\nspec:\n", 1)
}
