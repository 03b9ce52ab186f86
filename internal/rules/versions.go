package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

var versionsPath = manifest.Path{"spec", "versions"}

// updateRefusals are what the server objects to only because the old CRD is there. One about a stored version names it.
func (c change) updateRefusals() (findings []finding.Finding) {
	for _, err := range apiserver.ValidateUpdate(c.before.Internal, c.after.Internal, c.before.StoredVersions) {
		name, _ := err.BadValue.(string)
		if !strings.HasPrefix(err.Field, "status.storedVersions") {
			if path := c.after.PathsOf(err.Field)[0]; !c.hides(path, path) {
				found := at(CRDUpdateRefused, c.after.Doc, path, "cannot change on an existing cluster: "+describeError(err))
				found.Path = "." + err.Field
				findings = append(findings, found)
			}
		} else if _, kept := c.after.Version(name); name != "" && !kept && !c.mayHideVersion() {
			var oldPath manifest.Path
			if version, ok := c.before.Version(name); ok {
				oldPath = version.Path("name")
			}
			found := c.removal(CRDUpdateRefused, versionsPath, oldPath, fmt.Sprintf("version %s is removed while objects are stored in it: %s", name, err))
			found.Version = name
			findings = append(findings, found)
		}
	}
	return findings
}

// mayHideVersion reports whether a template may produce a version that the new document does not name.
func (c change) mayHideVersion() bool {
	versions := c.after.Versions()
	return c.after.Hides(crd.Join(versionsPath, strconv.Itoa(len(versions)))) ||
		slices.ContainsFunc(versions, func(v crd.Version) bool { return c.after.Hides(v.Path("name")) })
}

func (c change) versionChanges(refusals []finding.Finding) (findings []finding.Finding) {
	for _, before := range c.before.Versions() {
		after, kept := c.after.Version(before.Name)
		var own []finding.Finding
		switch {
		case before.Name == "":
		case !kept && (c.mayHideVersion() || slices.ContainsFunc(refusals, func(f finding.Finding) bool { return f.Version == before.Name })):
		case !kept && !before.Served:
			own = append(own, c.removal(unservedVersionDropped, versionsPath, before.Path("name"), fmt.Sprintf("version %s, which was not served, is removed", before.Name)))
		case !kept:
			own = append(own, c.unserved(before, c.removal(withdrawal(before), versionsPath, before.Path("name"), fmt.Sprintf("version %s is removed", before.Name)), ""))
		case !before.Served || c.after.Hides(after.Path("served")):
		case !after.Served:
			own = append(own, c.unserved(before, at(withdrawal(before), c.after.Doc, after.Path("served"), fmt.Sprintf("version %s is no longer served", before.Name)), ""))
		default:
			own = slices.Concat(c.lostSubresources(before, after), c.versionNameChanges(before, after), c.lostColumns(before, after))
		}
		for i := range own {
			own[i].Version = before.Name
		}
		findings = append(findings, own...)
	}
	return slices.Concat(findings, c.storageMove(), c.lostWebhook())
}

func withdrawal(version crd.Version) *Rule {
	if version.Deprecated && !version.Storage {
		return deprecatedVersionRemoved
	}
	return versionRemoved
}

// unserved adds an object that the old CRD serves, to a finding about a version or one of its subresources.
func (c change) unserved(version crd.Version, found finding.Finding, subresource string) finding.Finding {
	if object := compat.Specimen(c.server, c.before, version); object != nil {
		endpoint := strings.TrimSuffix(fmt.Sprintf("%s/%s/%s/%s", c.before.Spec.Group, version.Name, c.before.Spec.Names.Plural, subresource), "/")
		found.Proof, found.Witness = finding.ByWitness, &finding.Witness{Effect: finding.Unserved, Object: object, Detail: "404 Not Found for " + endpoint}
	}
	return found
}

func (c change) lostSubresources(before, after crd.Version) (findings []finding.Finding) {
	lost := func(name string, had, has bool) {
		if path := after.Path("subresources", name); had && !has && !c.after.Hides(path) {
			found := c.removal(subresourceRemoved, path, before.Path("subresources", name), fmt.Sprintf("the %s subresource is removed", name))
			findings = append(findings, c.unserved(before, found, name))
		}
	}
	lost("status", before.Subresources.Status != nil, after.Subresources.Status != nil)
	lost("scale", before.Subresources.Scale != nil, after.Subresources.Scale != nil)
	return findings
}

func (c change) storageMove() []finding.Finding {
	before, had := c.before.Storage()
	after, has := c.after.Storage()
	if _, kept := c.after.Version(before.Name); !had || !has || before.Name == after.Name || !kept {
		return nil
	}
	found := at(storageVersionMoved, c.after.Doc, after.Path("storage"), fmt.Sprintf("objects are now stored as %s instead of %s", after.Name, before.Name))
	found.Version = after.Name
	return []finding.Finding{found}
}

func (c change) lostWebhook() []finding.Finding {
	if !c.before.HasWebhook() || c.webhook || c.after.MayHaveWebhook() || len(c.after.Spec.Versions) < 2 {
		return nil
	}
	strategy := manifest.Path{"spec", "conversion", "strategy"}
	return []finding.Finding{c.edit(conversionWebhookRemoved, strategy, strategy, "the conversion webhook is removed, and there are still several versions")}
}
