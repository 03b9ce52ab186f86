package rules

import (
	"fmt"
	"strconv"

	"k8s.io/client-go/util/jsonpath"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/schema"
)

var printerColumnEmpty = &Rule{
	Name: "printer-column-empty", Category: finding.Risk, Severity: finding.Notice,
	Summary: "The path of a column of `kubectl get` leads to no field.",
	Impact:  "the column is always empty",
	Help:    "point it at a field that the schema declares",
	Details: "It is reported when the column is added, or when a change takes its field away. A path into metadata or into an object that keeps unknown fields is no finding.",
	onlyNew: true,
	lint: func(p *pass) {
		for _, version := range p.new.Versions() {
			if version.Served && len(version.Columns) > 0 && !p.new.Hides(version.SchemaPath()) {
				reportEmptyColumns(p, version)
			}
		}
	},
}

func reportEmptyColumns(p *pass, version crd.Version) {
	root := version.Root()
	for i, column := range version.Columns {
		if !leadsNowhere(root, column.JSONPath) {
			continue
		}
		p.report(draft{
			path: crd.Join(version.Path(crddiff.Columns), strconv.Itoa(i)), needs: newValue, version: version.Name, keyword: column.JSONPath,
			change: finding.ChangeID{Version: version.Name, Keyword: crddiff.Columns, Item: column.Name}, op: finding.Added,
			message: fmt.Sprintf("the column %q shows %s, which the schema does not have", column.Name, column.JSONPath),
		})
	}
}

// leadsNowhere reads a JSONPath as the server does, and follows it for as long as it names one place.
func leadsNowhere(node *schema.Node, path string) bool {
	parsed, err := jsonpath.Parse("column", "{"+path+"}")
	if err != nil || len(parsed.Root.Nodes) != 1 {
		return false
	}
	steps, isList := parsed.Root.Nodes[0].(*jsonpath.ListNode)
	if !isList {
		return false
	}
	for _, step := range steps.Nodes {
		if node.Metadata || node.Undeclared {
			return false
		}
		switch step := step.(type) {
		case *jsonpath.FieldNode:
			if step.Value != "" {
				node = node.Field(step.Value)
			}
		case *jsonpath.ArrayNode, *jsonpath.FilterNode:
			node = node.Items
		default:
			return false
		}
		if node == nil {
			return true
		}
	}
	return false
}
