package rules

import "github.com/crdgate/crdgate/internal/compat"

// reportDifferences returns the check of a rule that reports one kind of what compat finds.
func reportDifferences(kind compat.Kind) func(*pass) {
	return func(p *pass) {
		for _, d := range p.differences(kind) {
			p.report(d)
		}
	}
}

// differences need no further question about templates, since compat judges only what both sides spell out.
func (s *subject) differences(kind compat.Kind) (diagnostics []diagnostic) {
	for _, d := range s.allDifferences() {
		if d.Kind == kind {
			diagnostics = append(diagnostics, diagnostic{
				path: d.Path, oldPath: d.OldPath, version: d.Version, field: d.Field, message: d.Message, witness: d.Witness,
			})
		}
	}
	return diagnostics
}
