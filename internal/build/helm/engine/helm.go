// Package engine asks Helm's own engine what installing a chart, and upgrading
// it to another, does to CRDs.
//
// Templates are a pull request's code, so they run in the sandbox. They open no file and no socket.
package engine

import (
	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/sandbox"
)

// Render is the job that renders an upgrade.
var Render = sandbox.Job[Upgrade, Releases]{
	Argument: "--render-helm-chart", Tool: "Helm's engine",
	Do: func(u Upgrade, limits sandbox.Limits) Releases { return newRenderer(u, limits).upgrade(u) },
}

// Upgrade is the installation of one chart, followed by an upgrade to another.
// Either chart may be nil, and New is then installed by itself.
type Upgrade struct {
	Old, New *Chart
	// ReleaseName and Namespace may be empty.
	ReleaseName, Namespace string
	// IsTemplated renders both sides as `helm template` does: as installations, in which lookup finds nothing.
	IsTemplated bool
}

// Chart is a chart's files, with the values to render it with.
type Chart struct {
	Files []File
	// Values are YAML documents that override the chart's own, and later ones those before.
	Values [][]byte
	// Lacks says which further file Helm would load that is not among Files, or is empty.
	Lacks string
	// HasAllSubcharts ignores the conditions and tags of dependencies.
	HasAllSubcharts bool
}

// File is one file of a chart.
type File struct {
	// Name is the path within the chart.
	Name string
	// Path is what results and messages call the file.
	Path string
	Data []byte
}

// Releases holds the releases of an Upgrade. A release is nil if its chart was.
type Releases struct {
	Old, New *Release
	// Unchanged is the old chart upgraded to itself, which tells what is not the change's doing.
	// It is only rendered if New fails or lacks a CRD that Old manages.
	Unchanged *Release
	// Fresh is the new chart installed by itself. It is only rendered if that may go differently for a CRD or its objects.
	Fresh *Release
}

// Release is what rendering a chart gave.
type Release struct {
	// Failure is why the chart does not render, or empty.
	Failure string
	// Lacks says what kept a part of the chart from being rendered, such as a dependency or a required value. It is empty for a whole release.
	Lacks string
	// Missing names the dependencies that are not among the files.
	Missing []string
	// Unsure holds the templates for which it depends on that part whether they yield CRDs, by their paths.
	// The value is equal for two templates that yield the same under each assumption that was tried, and empty if one failed.
	Unsure map[string]string
	CRDs   []CRD
	// Resources are the objects of the kinds that CRDs define.
	Resources []Resource
	Services  []build.Service
	// SecretSize is the size of Helm's record of the release, if that is over MaxSecretSize and the new release has CRDs, and else 0.
	SecretSize int
}

// Role is the way in which a CRD gets onto a cluster.
type Role int

// The roles.
const (
	// Managed CRDs are in the release's manifest, so an upgrade updates and deletes them.
	Managed Role = iota
	// Hook CRDs are rendered and applied, but never deleted.
	Hook
	// Unrendered CRDs are those under crds/, which only an installation applies.
	Unrendered
)

// CRD is one CRD of a release.
type CRD struct {
	Name string
	Role Role
	// Path is that of the template that rendered it, or of the file under crds/.
	Path string
	// Text is the rendered document. It is empty for an unrendered CRD.
	Text string
	// Guess is the part of Text that depends on what the release lacks.
	Guess Guess
	IsXRD bool
	// Webhook is the Service that converts its objects.
	Webhook build.Service
	// Kept says that it is annotated with helm.sh/resource-policy: keep.
	Kept bool
	// IsNeverPruned says the same to the tools that apply the output of `helm template`.
	IsNeverPruned bool
	// BeforeUpgrade says that it is a hook which runs before an upgrade deletes anything.
	BeforeUpgrade bool
	// InUpgrades says that it is a hook which upgrades run, and IsReplaced that Helm deletes the installed one for that.
	InUpgrades, IsReplaced bool
	// Adoptable says that it carries the label and annotations by which Helm knows a release's own objects.
	Adoptable bool
}

// Guess is a part of a CRD.
type Guess int

// The parts. A later one includes those before it.
const (
	Nothing Guess = iota
	Metadata
	Spec
)

// Resource is a custom resource of a release that also has its CRD.
type Resource struct {
	APIVersion, Kind, Name string
	// Path is that of its template.
	Path, Text string
	// CRD and Role identify its CRD in the release.
	CRD  string
	Role Role
	// IsUnserved says that no installed CRD serves it when Helm looks its kind up.
	IsUnserved bool
}

// Renders reports whether there is a release, and it rendered.
func (r *Release) Renders() bool {
	return r != nil && r.Failure == ""
}

// Find returns the CRD with the given name and role, or nil.
func (r *Release) Find(name string, role Role) *CRD {
	for i := range r.CRDs {
		if crd := &r.CRDs[i]; crd.Name == name && crd.Role == role {
			return crd
		}
	}
	return nil
}

// IsWhole reports whether there is a release, and all of it rendered.
func (r *Release) IsWhole() bool {
	return r.Renders() && r.Lacks == ""
}

// HasRendered reports whether the release, which may be nil, has rendered a CRD in either role.
func (r *Release) HasRendered(name string) bool {
	return r != nil && (r.Find(name, Managed) != nil || r.Find(name, Hook) != nil)
}

// Deletes returns the CRDs of the installed release that an upgrade to r deletes.
func (r *Release) Deletes(installed *Release) (deleted []CRD) {
	for _, crd := range installed.CRDs {
		// Helm reads the annotation from the cluster, where a hook may just have set it.
		hook := r.Find(crd.Name, Hook)
		kept := crd.Kept || hook != nil && hook.Kept && hook.BeforeUpgrade
		if crd.Role == Managed && !kept && r.Find(crd.Name, Managed) == nil {
			deleted = append(deleted, crd)
		}
	}
	return deleted
}

// CannotAdopt returns the CRDs that were installed beside the old release, and that
// an upgrade to r fails to take over.
func (r *Release) CannotAdopt(installed *Release) (foreign []CRD) {
	for _, crd := range installed.CRDs {
		isNewToRelease := installed.Find(crd.Name, Managed) == nil && r.Find(crd.Name, Managed) != nil
		if isNewToRelease && !crd.Adoptable {
			foreign = append(foreign, crd)
		}
	}
	return foreign
}
