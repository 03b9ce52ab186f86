package rules

import (
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// FocusOf returns the Focus with which a release is compared, given the diagnostics of the pair itself.
func FocusOf(own []finding.Diagnostic) (paths []finding.Path) {
	for _, d := range own {
		if DependsOnRelease(d) || MayBeUnreleased(&d) {
			paths = append(paths, d.Path, d.ChangeID.Path)
		}
	}
	return paths
}

func bearsOnRelease(rule *Rule) bool {
	return rule.Category == finding.Breaking || rule == RollbackRefused
}

// Shipped returns the changes, among the breaks of a pair, that are or may be breaks against a release too.
// againstRelease are the diagnostics of comparing released, which is the release's copy, with the same new side.
func Shipped(own, againstRelease []finding.Diagnostic, released *manifest.Document) (changes []finding.ChangeID) {
	isInDoubt := slices.ContainsFunc(againstRelease, isFailedComparison) || slices.ContainsFunc(released.Templated, mayHideFields)
	for _, d := range own {
		covers := func(other finding.Diagnostic) bool { return isSameBreak(&d, &other) || mayContain(&other, &d) }
		if d.Rule == RollbackRefused.Name {
			covers = func(other finding.Diagnostic) bool { return other.Rule == d.Rule }
		}
		if MayBeUnreleased(&d) && (isInDoubt || slices.ContainsFunc(againstRelease, covers)) {
			changes = append(changes, d.ChangeID)
		}
	}
	return changes
}

// DependsOnRelease reports whether the last release can make a diagnostic weigh less, or show that its change is worse.
func DependsOnRelease(d finding.Diagnostic) bool {
	return d.IsBreak() || slices.Contains([]string{unservedVersionDropped.Name, unservedVersionCut.Name, storageVersionMoved.Name}, d.Rule)
}

// MayBeUnreleased reports whether a diagnostic is no fault if no release has what it is about.
func MayBeUnreleased(d *finding.Diagnostic) bool {
	return d.IsBreak() || d.Rule == RollbackRefused.Name
}

// SinceRelease returns what the pair's own changes do to the clusters of a release, and not to those of the base.
// A release may still store a version that the base has left, or lack one that the base already serves.
func SinceRelease(own, againstRelease []finding.Diagnostic, tag string) (worse []finding.Diagnostic) {
	for _, found := range againstRelease {
		var message string
		switch found.Rule {
		case CRDUpdateRefused.Name:
			message = fmt.Sprintf("the clusters of %s refuse this CRD: %s", tag, found.Message)
		case storageChangesObjects.Name:
			message = fmt.Sprintf("%s, on the clusters of %s", found.Message, tag)
		case RollbackRefused.Name:
			message = fmt.Sprintf("version %s is stored although %s lacks it, so that release's CRD cannot be applied again", found.Version, tag)
		default:
			continue
		}
		isSameChange := func(d finding.Diagnostic) bool { return DependsOnRelease(d) && isAboutSameChange(&d, &found) }
		isReported := func(d finding.Diagnostic) bool { return d.Rule == found.Rule && isAboutSameChange(&d, &found) }
		at := slices.IndexFunc(own, isSameChange)
		isStorageMove := found.Rule == storageChangesObjects.Name && found.ChangeID.Path.IsZero()
		if at >= 0 && !isStorageMove && !slices.ContainsFunc(own, isReported) {
			found.ChangeID, found.Old, found.MayBeFixture, found.Message = own[at].ChangeID, own[at].Old, own[at].MayBeFixture, message
			found.AlwaysCounts = true
			worse = append(worse, found)
		}
	}
	return worse
}

// isAboutSameChange ignores which two copies of the CRD were compared, as long as the new one is the same.
func isAboutSameChange(own, other *finding.Diagnostic) bool {
	id := other.ChangeID
	id.Pair.Old = own.ChangeID.Pair.Old
	return id == own.ChangeID
}

// refusedUpgrade takes the place of a version's removal where the last release still stores the version.
var refusedUpgrade = []Superseder{{Rule: "crd-update-refused", If: func(own, refusal *finding.Diagnostic) bool {
	return own.Version == refusal.Version && isAboutSameChange(own, refusal)
}}}

// isSameBreak goes by place and not by rule. A release may have had another schema than the base at that place, and then another rule reports it.
func isSameBreak(d, other *finding.Diagnostic) bool {
	isOfWholeCRD := d.Version == "" && d.Path.IsZero()
	return other.IsBreak() && other.Version == d.Version && other.Path == d.Path && (!isOfWholeCRD || other.Rule == d.Rule)
}

// mayContain reports whether a break of an object may include that of a field below it, as when the object's fields are pruned.
func mayContain(outer, d *finding.Diagnostic) bool {
	isOpenEnded := outer.Proof == finding.Undecided || outer.Rule == keptFieldRestricted.Name || outer.Witness != nil && outer.Witness.Effect == finding.Pruned
	return outer.IsBreak() && outer.Version == d.Version && d.Path.Within(outer.Path) && isOpenEnded
}

func isFailedComparison(d finding.Diagnostic) bool {
	return d.Rule == OldSideUnreadable.Name || d.Rule == CheckFailed.Name
}

// mayHideFields reports whether a templated part of a release could have shipped what is not seen in it.
func mayHideFields(templated manifest.Path) bool {
	return len(templated) > 1 && templated[0] == "spec" && (templated[1] == "versions" || templated[1] == "validation")
}
