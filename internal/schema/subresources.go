package schema

import (
	"math"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
)

// ScaleField is a field that the scale subresource reads, with what the server then demands of it on every write.
type ScaleField struct {
	// Path is as the CRD has it, such as .spec.replicas.
	Path    string
	Demands *Node
}

// Names returns the keys along the path.
func (f ScaleField) Names() []string {
	return strings.Split(strings.TrimPrefix(f.Path, "."), ".")
}

var replicas = &Node{
	Keywords: &props{Type: "integer", Minimum: new(0.0), Maximum: new(float64(math.MaxInt32))},
	Kinds:    Integer, Undeclared: true,
}

// ScaleFields returns those of a scale subresource, which may be nil.
func ScaleFields(scale *apiextensions.CustomResourceSubresourceScale) []ScaleField {
	if scale == nil {
		return nil
	}
	fields := []ScaleField{{scale.SpecReplicasPath, replicas}, {scale.StatusReplicasPath, replicas}}
	if scale.LabelSelectorPath != nil {
		fields = append(fields, ScaleField{*scale.LabelSelectorPath, anyText})
	}
	return fields
}

// addSubresources adds what a version's subresources mean for its objects.
func addSubresources(root *Node, subresources apiextensions.CustomResourceSubresources) {
	if status := root.Fields["status"]; status != nil && subresources.Status != nil {
		status.droppedOnCreate = true
	}
	for _, field := range ScaleFields(subresources.Scale) {
		node := root
		for _, name := range field.Names() {
			if node != nil {
				node = node.Fields[name]
			}
		}
		if node != nil && node.Implied == nil {
			node.Implied = field.Demands
		}
	}
}
