package rules

import "github.com/crdgate/crdgate/internal/finding"

var crdInvalid = &Rule{
	Name: "crd-invalid", Category: finding.Invalid, Severity: finding.Error,
	Summary: "The API server would refuse to create the CRD.",
	Impact:  "the CRD cannot be installed",
	Help:    "correct it as the message says",
	Details: "The message is that of Kubernetes' own CRD validation, with strict field validation as kubectl asks for it. " +
		"Like the server, it looks at CEL rules only once the schema around them is sound.",
	lint: func(p *pass) {
		for _, d := range p.new.invalidParts() {
			p.reportAt(d)
		}
	},
}
