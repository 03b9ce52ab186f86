package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var changeUndecided = &Rule{
	Name: "change-undecided", Category: finding.Breaking, Severity: finding.Warning,
	Summary: "A change was shown neither safe nor breaking.",
	Impact:  "it may refuse objects that were accepted",
	Help:    "check by hand that everything valid before is still valid",
	Details: "No object that shows a break was found, but the search did not cover every case.",
	compare: func(p *pass) {
		for _, d := range p.differences(compat.ChangeUndecided) {
			// A CEL rule that does not compile is invalid, and not undecided as well.
			if !p.new.isInvalidAt(d.path) {
				d.undecided = true
				p.report(d)
			}
		}
	},
}
