// Package compat asks whether a new CRD keeps all that the old one accepted,
// and if it does not, which object shows that.
//
// Each change that crddiff finds becomes a proof obligation: a formula for
// the values that the change would hurt. A search among the objects of the old
// schema either rules them out or builds one, and Kubernetes' own code has to
// confirm that object before it counts as a witness.
//
// The walk that raises obligations has many ways out, so it cannot call a change
// safe. That takes one of the reasons in reasons.go, and any other change is undecided.
package compat

import (
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
)

// Judgement is what comes of comparing two CRDs.
type Judgement struct {
	// Verdicts has one for each change that crddiff lists, in that order.
	Verdicts []Verdict
	// Differences are what the changes do to objects. One change can make many.
	Differences []Difference
}

// Judge gives each change between two CRDs a verdict. webhook says that a conversion webhook is configured outside the documents.
//
// With a focus, the judgement holds only at, above and below those paths. Changes elsewhere may be called safe unseen.
func Judge(server *apiserver.Server, before, after *crd.CRD, webhook bool, focus ...finding.Path) Judgement {
	changes := crddiff.Compare(before, after)
	judge := func(before, after *crd.CRD) Judgement {
		return (&upgrade{server: server, before: before, after: after, webhook: webhook, focus: focus, changes: changes}).judge()
	}
	judgement := judge(before, after)
	if !slices.ContainsFunc(judgement.Differences, func(d Difference) bool { return d.Kind == ChangeUndecided }) {
		return judgement
	}
	// A rule that does not compile refuses every object, so that none can show what its neighbours do.
	if compilingBefore, compilingAfter := withoutUncompiledRules(before), withoutUncompiledRules(after); compilingBefore != before {
		return judge(compilingBefore, compilingAfter)
	}
	return judgement
}

// upgrade is the work on one pair of CRDs.
type upgrade struct {
	server        *apiserver.Server
	before, after *crd.CRD
	webhook       bool
	focus         []finding.Path
	changes       []crddiff.Change
	cache         solver.Cache
	// comparisons are those of the versions that both CRDs serve.
	comparisons []*comparison
	found       []Difference
	// writers are the versions that the old CRD serves, once oldWriterOf was asked.
	writers []*side
}

func (u *upgrade) judge() Judgement {
	u.cache.Budget = u.server.Budget
	u.compareServedVersions()
	u.compareUnservedVersions()
	u.compareVersionsWithEachOther()
	u.findCauses()
	verdicts := u.verdicts()
	return Judgement{verdicts, u.found}
}

func (u *upgrade) oldSide(version crd.Version) *side {
	return newSide(u.server, u.before, version, u.webhook)
}
func (u *upgrade) newSide(version crd.Version) *side {
	return newSide(u.server, u.after, version, u.webhook)
}

func (u *upgrade) compareServedVersions() {
	for _, next := range u.after.Versions() {
		previous, existed := u.before.Version(next.Name)
		switch {
		case !next.Served:
		case !existed:
			u.found = append(u.found, lostInStorage(u.newSide(next))...)
		case previous.Served:
			c := newComparison(u.oldSide(previous), u.newSide(next), &u.cache)
			c.focus = u.focus
			if same := slices.IndexFunc(u.comparisons, c.isAlike); same >= 0 {
				c.adopt(u.comparisons[same])
			} else {
				c.judgeSchemas()
				c.judgeExcusedValues()
				c.finishWitnesses()
			}
			u.comparisons = append(u.comparisons, c)
		}
	}
	// These come second, since a version need not repeat what is reported for the storage version.
	reported := reportedFor(u.comparisons, func(c *comparison) bool { return c.before.version.Storage && c.after.version.Storage })
	for _, c := range u.comparisons {
		c.compareSubresources()
		c.compareStorage(reported)
		c.compareFilledIn()
		c.compareFormerStorage(u.comparisons)
		u.collect(c)
	}
}

// collect takes over the differences of a comparison that is done.
func (u *upgrade) collect(c *comparison) {
	c.finishWitnesses()
	for _, r := range c.found {
		u.found = append(u.found, r.Difference)
	}
}

// comparisonOf returns nil unless both CRDs serve the version.
func (u *upgrade) comparisonOf(version string) *comparison {
	if at := slices.IndexFunc(u.comparisons, func(c *comparison) bool { return c.after.version.Name == version }); at >= 0 {
		return u.comparisons[at]
	}
	return nil
}

// Specimen returns a small object that a version of a CRD accepts, or nil if none can be built.
func Specimen(server *apiserver.Server, c *crd.CRD, version crd.Version) (object apiserver.Object) {
	own := newSide(server, c, version, true)
	anything := func(*solver.Slot) solver.Formula { return solver.True }
	own.search(constraints.NewSearch(&solver.Cache{}), sequence{}, anything, func(writes candidate) bool {
		isAccepted := func() bool { return own.replay(writes).isAccepted() }
		if isAccepted() {
			shrink(own.root(), nil, writes, nil, isAccepted)
			object = writes.sent()
		}
		return object != nil
	})
	return object
}
