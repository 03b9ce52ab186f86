package helm

import (
	"slices"

	"github.com/crdgate/crdgate/internal/build/helm/engine"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/rules"
)

// add reports a finding about a file, unless the configuration leaves that file out.
func (u *upgrade) add(about *member, found finding.Diagnostic) {
	if about == nil || u.scope.Admits(about.path) || u.scope.Admits(about.file.Path) {
		u.report.Diagnose(found)
	}
}

// holdsCRDs counts only the files that the configuration does not leave out, and with wanted only those that may yield a wanted CRD.
func (u *upgrade) holdsCRDs(wanted func([]byte) bool) bool {
	return slices.ContainsFunc(u.sides(), func(c *chart) bool {
		return slices.ContainsFunc(c.members, func(m *member) bool {
			isAdmitted := u.scope.Admits(m.path) || u.scope.Admits(m.file.Path)
			return m.mayHoldCRD() && isAdmitted && (wanted == nil || !m.statesCRD || wanted(m.data) || templatedPlural.Match(m.data))
		})
	})
}

func (u *upgrade) reportUnchecked(cause string) {
	found := rules.ChartUnchecked(u.latest().location(), cause)
	if u.new == nil {
		found.Old, found.New = found.New, finding.Location{}
	}
	u.add(nil, found)
}

// checkRelease reports what an upgrade from the old release to the new one does.
func (u *upgrade) checkRelease(releases engine.Releases) {
	before, after := releases.Old, releases.New
	switch {
	case after == nil && (before == nil || u.old.move == nil):
		return
	case after == nil && before.Renders():
		u.checkOutput(before, nil)
		return
	case after == nil:
		u.reportUnrendered("the old chart", before.Failure)
		return
	case !after.Renders() && before.Renders() && after.Lacks == "":
		// Some charts only mention the kind.
		if len(before.CRDs) > 0 || slices.ContainsFunc(slices.Concat(u.new.members, u.old.members), (*member).hasWholeCRD) {
			u.add(nil, rules.ChartBroken(u.locateFailure(after.Failure), after.Failure))
		}
		return
	case !after.Renders():
		u.reportUnrendered("the chart", after.Failure)
		return
	case before != nil && !before.Renders():
		u.reportUnrendered("the old chart", before.Failure)
		return
	}
	for _, release := range []*engine.Release{after, before} {
		if release != nil && release.Lacks != "" {
			u.skip("the chart was rendered without a part: " + release.Lacks)
			break
		}
	}
	if u.new.settings.IsTemplated {
		if before != nil {
			u.checkUnsure(before, after)
			u.checkOutput(before, after)
		}
		return
	}
	u.checkInstallation(releases)
	if after.SecretSize > 0 && (before == nil || before.SecretSize == 0) {
		u.add(nil, rules.ReleaseTooLarge(u.locateGrowth(), after.SecretSize, engine.MaxSecretSize))
	}
	if before == nil {
		return
	}
	isUnsure := u.checkUnsure(before, after)
	for _, crd := range after.Deletes(before) {
		if !isUnsure(&crd) && !u.isStillWanted(u.old.memberCalled(crd.Path)) {
			u.reportDeleted(&crd, releases)
		}
	}
	u.checkHooks(before, after)
	u.checkCRDsFolder(before, after)
	for _, crd := range after.CannotAdopt(before) {
		origin := u.new.originOf(after.Find(crd.Name, engine.Managed))
		was := u.old.memberCalled(crd.Path)
		u.add(origin, rules.EnteredRelease(crd.Name, was.locateCRD(crd.Name), origin.locateCRD(crd.Name), crd.Role == engine.Hook))
	}
}

func (u *upgrade) skip(reason string) {
	u.report.Skip(u.new.location().File, reason)
}

func (u *upgrade) reportDeleted(crd *engine.CRD, releases engine.Releases) {
	origin := u.old.originOf(crd)
	loss := rules.ReleaseLoss{CRD: crd.Name, Old: origin.locateCRD(crd.Name)}
	if moved := releases.New.Find(crd.Name, engine.Unrendered); moved != nil {
		loss.How, loss.New = rules.MovedToCRDsFolder, u.new.memberCalled(moved.Path).locateCRD(crd.Name)
	} else {
		loss.New = u.locateCause(u.old.memberCalled(crd.Path), origin)
		if releases.New.Find(crd.Name, engine.Hook) != nil {
			loss.How = rules.BecameHook
		}
	}
	isSame := func(other engine.CRD) bool { return other.Name == crd.Name }
	if releases.Unchanged.Renders() && slices.ContainsFunc(releases.Unchanged.Deletes(releases.Old), isSame) && loss.How == rules.NoLongerRendered {
		loss.How, loss.New = rules.OnlyOnInstall, finding.Location{}
		if now := u.new.member(origin.name); now != nil {
			loss.New = now.locateCRD(crd.Name)
		}
	}
	// Helm installs such a chart only with other values or --skip-crds, as it cannot take over what crds/ made.
	if twice := releases.Old.Find(crd.Name, engine.Unrendered); twice != nil && !twice.Adoptable {
		loss.How, loss.MayHurtNobody = rules.LeftSomeReleases, true
	}
	u.add(origin, rules.LeftRelease(loss))
}
