package rules

import (
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/finding"
)

// withdrawUnfoundedWitnesses removes the witnesses if no server would install the old CRD, and so accept them.
func (c change) withdrawUnfoundedWitnesses(changes []finding.Finding, newFaults func() []fault) {
	if !slices.ContainsFunc(changes, func(f finding.Finding) bool { return f.Witness != nil }) || c.wasInstallable(newFaults) {
		return
	}
	for i := range changes {
		if changes[i].Witness != nil {
			changes[i].Proof, changes[i].Witness = finding.BySchema, nil
		}
	}
}

func (c change) wasInstallable(newFaults func() []fault) bool {
	for _, version := range c.before.Versions() {
		if c.before.V1beta1 && !apiserver.IsStructural(version.Schema) {
			return false
		}
	}
	// Rules that pass on the new side need not be compiled again.
	if !c.after.V1beta1 && len(c.after.Gaps) == 0 && apiserver.HaveSameRules(c.before.Internal, c.after.Internal) {
		bare := *c.before
		bare.Internal = apiserver.WithoutRules(c.before.Internal)
		if len(refusals(c.server, &bare, apiserver.Release{})) == 0 && !slices.ContainsFunc(newFaults(), isInvalid) {
			return true
		}
	}
	return len(refusals(c.server, c.before, apiserver.Release{})) == 0
}
