package apiserver

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// BoundErrors returns the server's words for each bound of a node that does not fit its type and format, by keyword.
// The server installs such a schema, and then refuses every number there.
func BoundErrors(props *apiextensions.JSONSchemaProps) (errs map[string]error) {
	check := func(keyword, prefix string, bound *float64) {
		if bound == nil {
			return
		}
		// The server forgets the formats that it does not enforce before it validates.
		format := props.Format
		if format != "int32" && format != "int64" && format != "float" && format != "double" {
			format = ""
		}
		if err := validate.IsValueValidAgainstRange(*bound, props.Type, format, prefix, "this field"); err != nil {
			if errs == nil {
				errs = map[string]error{}
			}
			errs[keyword] = err
		}
	}
	check("minimum", "Minimum boundary", props.Minimum)
	check("maximum", "Maximum boundary", props.Maximum)
	check("multipleOf", "MultipleOf", props.MultipleOf)
	return errs
}
