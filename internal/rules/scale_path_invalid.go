package rules

import (
	"fmt"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

var scalePathInvalid = &Rule{
	Name: "scale-path-invalid", Category: finding.Risk, Severity: finding.Warning,
	Summary: "A path of the scale subresource leads to no field, or to one of the wrong type.",
	Impact:  "kubectl scale and autoscalers do not work, and objects that set a field of the wrong type are refused",
	Help:    "point the replica paths at integers and the selector path at a string that the schema declares",
	Details: "The server checks only that each path starts with `.spec` or `.status`. A path into an object that keeps unknown fields is no finding.",
	lint: func(p *pass) {
		for _, version := range p.new.Versions() {
			if version.Served && version.Subresources.Scale != nil {
				reportScalePaths(p, version)
			}
		}
	},
}

func reportScalePaths(p *pass, version crd.Version) {
	root := version.Root()
	keys := []string{"specReplicasPath", "statusReplicasPath", "labelSelectorPath"}
	for i, scaled := range schema.ScaleFields(version.Subresources.Scale) {
		d := draft{path: version.Path("subresources", "scale", keys[i]), version: version.Name, field: finding.ParsePath(scaled.Path), keyword: keys[i]}
		node, nodePath := root, version.SchemaPath()
		for _, name := range scaled.Names() {
			if node != nil {
				node, nodePath = node.Field(name), crd.Join(nodePath, "properties", name)
			}
		}
		switch {
		case scaled.Path == "" || p.new.isInvalidAt(d.path) || !p.isKnown(draft{path: nodePath, needs: newValue}):
			continue
		case node == nil:
			d.message = fmt.Sprintf("is the scale subresource's %s, but the schema has no such field, so it is pruned", keys[i])
		case !node.Kinds.Has(scaled.Demands.Kinds):
			d.message = fmt.Sprintf("is the scale subresource's %s and must be of type %s, but is of type %s", keys[i], scaled.Demands.Kinds, node.Kinds)
		default:
			continue
		}
		p.report(d)
	}
}
