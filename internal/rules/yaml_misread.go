package rules

import (
	"fmt"

	"github.com/crdgate/crdgate/internal/finding"
)

var yamlMisread = &Rule{
	Name: "yaml-misread", Category: finding.Invalid, Severity: finding.Error,
	Summary: "kubectl would not read what the author meant.",
	Impact:  "the cluster gets another schema than the one written here",
	Help:    "add quotes, or keep only one copy of the key",
	Details: "kubectl reads YAML 1.1, in which `y`, `n`, `on`, `off`, `yes` and `no` without quotes are booleans, even as keys and in the enum of a string. " +
		"Of a key that is written twice, one value is lost.",
	lint: func(p *pass) {
		for _, quirk := range p.new.Doc.Quirks {
			d := diagnostic{path: quirk.Path, line: quirk.Line, earlierLine: quirk.FirstLine, message: quirk.Message}
			if quirk.FirstLine > 0 {
				d.message += fmt.Sprintf(": line %d replaces line %d", quirk.Line, quirk.FirstLine)
			}
			p.reportAt(d)
		}
	},
}
