package schema

import "k8s.io/kube-openapi/pkg/validation/validate"

// UnfitBound returns the name of a bound that the node's type and format cannot hold, such as a maximum
// of 4000000000 on an int32, or else the empty string. The server then refuses every number, unlike 1.34.
func (n *Node) UnfitBound() string {
	own := n.Keywords
	for _, bound := range []struct {
		name  string
		value *float64
	}{{"minimum", own.Minimum}, {"maximum", own.Maximum}, {"multipleOf", own.MultipleOf}} {
		if bound.value == nil {
			continue
		}
		format := own.Format
		if n.IgnoresFormat() {
			format = ""
		}
		if validate.IsValueValidAgainstRange(*bound.value, own.Type, format, "", "") != nil {
			return bound.name
		}
	}
	return ""
}
