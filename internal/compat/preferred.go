package compat

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/version"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
	"github.com/crdgate/crdgate/internal/finding"
)

// preferredVersion returns the served version that comes first in discovery. kubectl uses it wherever a command names no version.
func preferredVersion(c *crd.CRD) (preferred crd.Version, ok bool) {
	for _, own := range c.Versions() {
		if own.Served && (!ok || version.CompareKubeAwareVersionStrings(own.Name, preferred.Name) > 0) {
			preferred, ok = own, true
		}
	}
	return preferred, ok
}

// compareVersionsWithEachOther looks for new ways in which an object of one version fares badly in another.
func (u *upgrade) compareVersionsWithEachOther() {
	was, wasServed := preferredVersion(u.before)
	is, isServed := preferredVersion(u.after)
	isReadable := len(u.before.Gaps)+len(u.after.Gaps) == 0
	if !wasServed || !isServed || !isReadable || !slices.ContainsFunc(u.changes, isMoreThanWording) {
		return
	}
	u.compareEndpoints(was, is)
	oldStorage, hadStorage := u.before.Storage()
	newStorage, hasStorage := u.after.Storage()
	// That a webhook goes is a break by itself.
	if !hadStorage || !hasStorage || u.webhook || u.before.MayHaveWebhook() || u.after.MayHaveWebhook() {
		return
	}
	storage := role{oldStorage, newStorage}
	u.compareWithStorage(storage, role{was, is}, PreferredVersionLosesData)
	for _, served := range u.after.Versions() {
		own := role{after: served}
		earlier, existed := u.before.Version(served.Name)
		if earlier.Served {
			own.before = earlier
		}
		if served.Served && served.Name != is.Name {
			u.compareWithStorage(storage, own, OlderVersionLacksField)
		}
		// A version that is new gets one finding for all such fields.
		if served.Served && existed {
			u.findUnstoredFields(storage, own)
		}
	}
	u.findRefusals(was, is)
}

func isMoreThanWording(change crddiff.Change) bool {
	return !slices.Contains(wordingKeywords, change.ID.Keyword)
}

// compareEndpoints reports what another version offers, or the one that kubectl used did, and the preferred version newly lacks.
func (u *upgrade) compareEndpoints(was, is crd.Version) {
	isConverted := u.webhook || u.after.MayHaveWebhook()
	offers := func(version crd.Version) (names []string) {
		if version.Subresources.Status != nil {
			names = append(names, "the status subresource")
		}
		if version.Subresources.Scale != nil {
			names = append(names, "the scale subresource")
		}
		for _, selectable := range version.SelectableFields {
			// A webhook may move the field.
			if !isConverted {
				names = append(names, "the field selector "+selectable.JSONPath)
			}
		}
		return names
	}
	offeredByAny := func(c *crd.CRD) (names []string) {
		for _, version := range c.Versions() {
			if version.Served {
				names = append(names, offers(version)...)
			}
		}
		return names
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(offeredByAny(u.after), offers(was)...)))) {
		hadIt := slices.Contains(offers(was), name)
		// What a version loses of its own is a break, and reported as one.
		isNew := hadIt && was.Name != is.Name || !slices.Contains(offeredByAny(u.before), name)
		if isNew && !slices.Contains(offers(is), name) {
			u.found = append(u.found, Difference{
				Kind: VersionsDisagree, Edit: fieldAdded, Version: is.Name, Path: is.Path("name"),
				Message: fmt.Sprintf("version %s, which kubectl uses, lacks %s that another version offers", is.Name, name),
			})
		}
	}
}

// role is the versions that play one part, such as storing objects, before and after the change. before is zero if none did.
type role struct{ before, after crd.Version }

// newlyLost returns the values that one version keeps and another prunes, unless that was so before or is a break already.
func (u *upgrade) newlyLost(from, to role) []*pair {
	lost := lostValues(u.newSide(from.after), u.newSide(to.after))
	var known []*pair
	if len(lost) > 0 && from.before.Name != "" && to.before.Name != "" {
		known = lostValues(u.oldSide(from.before), u.oldSide(to.before))
	}
	return slices.DeleteFunc(lost, func(p *pair) bool {
		path := p.FieldPath()
		isReported := func(d Difference) bool {
			return (d.Version == from.after.Name || d.Version == to.after.Name) && altersValues(d) && d.Keyword != "default" && path.Within(d.Field)
		}
		return slices.ContainsFunc(known, func(old *pair) bool { return path.Within(old.FieldPath()) }) || slices.ContainsFunc(u.found, isReported)
	})
}

// compareWithStorage reports the stored fields that a write through a version erases, and that one through an earlier version did not.
func (u *upgrade) compareWithStorage(storage, version role, kind Kind) {
	served := version.after
	for _, p := range u.newlyLost(storage, version) {
		writer := u.oldWriterOf(p)
		isWritable := func(version crd.Version) bool { return version.Served && !isDropped(p.In(version.Root())) }
		if writer == nil && !slices.ContainsFunc(u.after.Versions(), isWritable) {
			continue
		}
		message := fmt.Sprintf("is stored, but erased by any write through %s, which lacks it", served.Name)
		if kind == PreferredVersionLosesData {
			message = fmt.Sprintf("is stored, but erased by kubectl, which uses %s, and that version lacks it", served.Name)
		}
		d := Difference{Kind: kind, Edit: fieldRemoved, Version: served.Name, Field: p.FieldPath(), Path: p.Parent.NewPath(), Message: message, AlwaysCounts: true}
		if kind == PreferredVersionLosesData && writer != nil {
			d.Witness = u.erasedObject(writer, u.newSide(served), p)
		}
		u.found = append(u.found, d)
	}
}

// oldWriterOf returns the most preferred version through which the old CRD stored a value, or nil.
func (u *upgrade) oldWriterOf(p *pair) *side {
	if u.writers == nil {
		for _, version := range u.before.Versions() {
			if version.Served {
				u.writers = append(u.writers, u.oldSide(version))
			}
		}
		slices.SortFunc(u.writers, func(a, b *side) int { return version.CompareKubeAwareVersionStrings(b.version.Name, a.version.Name) })
	}
	for _, writer := range u.writers {
		if !isDropped(p.In(writer.root())) && !isDropped(p.In(writer.storage().root())) {
			return writer
		}
	}
	return nil
}

// erasedObject returns an object of the old CRD that loses a value when it is read through the preferred version, or nil.
func (u *upgrade) erasedObject(writer, preferred *side, lost *pair) *finding.Witness {
	c := newComparison(writer, preferred, &u.cache)
	p := samePlace(c.root(), lost)
	if p == nil {
		return nil
	}
	found := c.judge(lossObligation(PreferredVersionLosesData, p, ""))
	if found == nil || !found.hasWitness() {
		return nil
	}
	at := found.proof.witness.at
	c.finishWitnesses()
	found.Witness.Detail = fmt.Sprintf("kubectl label, annotate, patch and edit write the object as %s, and the server then drops %s", preferred.apiVersion(), at)
	return found.Witness
}

// findUnstoredFields reports the fields that a version newly accepts, and that the server drops when it stores them.
func (u *upgrade) findUnstoredFields(storage, version role) {
	for _, p := range u.newlyLost(version, storage) {
		u.found = append(u.found, Difference{
			Kind: VersionsDisagree, Edit: fieldAdded, Version: version.after.Name, Field: p.FieldPath(), Path: p.OldPath(),
			Message: fmt.Sprintf("is accepted and then dropped, since the storage version %s lacks it", storage.after.Name),
		})
	}
}

// findRefusals reports the values that another version lets into storage, and that the preferred one newly refuses.
func (u *upgrade) findRefusals(was, is crd.Version) {
	oldStorage, _ := u.before.Storage()
	for _, writer := range u.after.Versions() {
		earlier, existed := u.before.Version(writer.Name)
		wrote := earlier.Served || earlier.Storage
		if writer.Name == is.Name || !writer.Served && !writer.Storage && !u.isKnownToStore(earlier) {
			continue
		}
		scope := func(finding.Path) bool { return true }
		if wrote && was.Name == is.Name {
			if u.onlyGrowsBeyond(is, writer) {
				continue
			}
			scope = touching(u.changedPaths(writer.Name, is.Name))
		}
		if !existed {
			earlier = oldStorage
		}
		refused := u.refusalsBetween(u.after, writer, is, scope)
		var fields []finding.Path
		for _, r := range refused {
			fields = append(fields, r.Field)
		}
		known := u.refusalsBetween(u.before, earlier, was, touching(fields))
		for _, r := range refused {
			isKnown := slices.ContainsFunc(known, func(old *record) bool { return constraintOf(old.Site()) == constraintOf(r.Site()) })
			isReported := slices.ContainsFunc(u.found, func(d Difference) bool {
				return d.Version == is.Name && d.Field == r.Field && (d.Kind <= ChangeUndecided || d.Kind == VersionsDisagree)
			})
			if !isKnown && !isReported {
				d := r.Difference
				d.Kind, d.RuleMessage, d.OldPath, d.storedAs = VersionsDisagree, "", nil, writer.Name
				d.Message = fmt.Sprintf("can be stored through %s with a value that %s, which kubectl uses, refuses: %s", writer.Name, is.Name, r.proof.witness.detail)
				u.found = append(u.found, d)
			}
		}
	}
}

// onlyGrowsBeyond reports whether all changes are safe ones to a reader's schema, none of which makes it keep more of a writer's objects.
// The reader then still accepts each of those that it did.
func (u *upgrade) onlyGrowsBeyond(reader, writer crd.Version) bool {
	mayRefuse := func(change crddiff.Change) bool {
		if change.At == nil || change.ID.Version != reader.Name {
			return isMoreThanWording(change)
		}
		keyword := constraintOf(change.ID).Keyword
		return keyword == keptKeys || keyword == "nullable" || keyword == "" && !isDropped(change.At.In(writer.Root()))
	}
	return !slices.ContainsFunc(u.changes, mayRefuse) && !slices.ContainsFunc(u.found, func(d Difference) bool { return d.Kind <= ChangeUndecided })
}

// changedPaths returns where the schemas of some versions change in more than wording.
func (u *upgrade) changedPaths(versions ...string) (paths []finding.Path) {
	for _, change := range u.changes {
		if change.At != nil && slices.Contains(versions, change.ID.Version) && isMoreThanWording(change) {
			paths = append(paths, change.ID.Path)
		}
	}
	return paths
}

// refusalsBetween returns the ways in which one version of a CRD refuses an object that another accepts, each with such an object.
func (u *upgrade) refusalsBetween(definition *crd.CRD, writer, reader crd.Version, scope func(finding.Path) bool) []*record {
	if !scope(finding.Root) {
		return nil
	}
	// The search looks at the two schemas alone, so these sides are told that storage changes nothing.
	c := newComparison(newSide(u.server, definition, writer, true), newSide(u.server, definition, reader, true), &u.cache)
	c.scope = func(at finding.Path) bool { return at != finding.Root.Field("apiVersion") && scope(at) }
	c.judgeSchemas()
	from, to := newSide(u.server, definition, writer, false), newSide(u.server, definition, reader, false)
	return slices.DeleteFunc(c.found, func(r *record) bool {
		if !r.hasWitness() || r.proof.witness.effect != finding.Rejected {
			return true
		}
		// On its way through storage, the object may lose the value or gain a default.
		read := to.endpoint.Read(from.replay(r.proof.witness.writes).result)
		_, isRefused := r.proof.refusal(read, to.endpoint.Create(read))
		return !isRefused
	})
}
