// Package build describes one thing that someone installs: its inputs, and the CRDs and gaps in its output.
// Each tool has a Builder in a package below this one.
package build

import (
	"cmp"
	"context"
	"path"

	"github.com/Masterminds/semver/v3"

	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/source"
)

// Builder knows one way of installing. Its methods may be called concurrently.
type Builder interface {
	// Noun is what messages call one of its targets, such as "chart".
	Noun() string
	// IsReached is a quick test, which reads no file, of whether a change can alter any output of the builder.
	IsReached(*source.Diff) bool
	// Targets lists what can be installed from a tree. It runs no tool.
	Targets(context.Context, *source.Snapshot) ([]*Target, error)
	// Build installs a job's old target and upgrades it to the new one. What is wrong with
	// their files goes into the result. An error means that a file cannot be fetched, or a process not started.
	Build(context.Context, Job) (Result, error)
	// IdleSettings has a note for each of the builder's settings that selects nothing, since a misspelt one would go unnoticed.
	IdleSettings(*source.Diff) []string
}

// Target is one thing that can be installed, on one side of a change.
type Target struct {
	Builder Builder
	Side    *source.Snapshot
	// Root is the target's folder or archive.
	Root string
	// Inputs holds the files that the build reads, by their names in the target. One that is missing is nil.
	Inputs map[string]*source.File
	// Series is equal for the targets that are versions of one thing, going by their paths. Version is nil if the path has none.
	Series  string
	Version *semver.Version
	// Owners identify the objects in the tree that have the target applied, such as Flux Kustomizations.
	Owners []string
	// IsPackage marks the archive of a release. It is checked when it changes, but is no live copy of its CRDs.
	IsPackage bool
}

// HasInput reports whether a path by which the build reaches an input, or that of the input itself, matches.
func (t *Target) HasInput(matches func(path string) bool) bool {
	for name, f := range t.Inputs {
		if matches(path.Join(t.Root, name)) || f != nil && matches(f.Path) {
			return true
		}
	}
	return false
}

// Job is an upgrade from one target to another. Either may be nil.
type Job struct {
	Old, New *Target
	// OldStays says that Old is an earlier version, which the change leaves beside New.
	OldStays bool
	// LostOwners are those of Old that now apply nothing. New is then nil, even if the files stay.
	LostOwners []string
	// Wanted is set when the job only serves a search. A target with no wanted text need not be built.
	Wanted func(data []byte) bool
	// Unpatched says that the search needs only to know which CRDs the target lists.
	Unpatched bool
}

// Latest returns the new target, or else the old one.
func (j Job) Latest() *Target {
	return cmp.Or(j.New, j.Old)
}

// Size is zero, since the memory for a build is another process's.
func (Job) Size() int64 { return 0 }

// Result is both sides of a job, and what there is to say about the upgrade as a whole.
type Result struct {
	Old, New Output
	finding.Report
}

// Output is what one target installs.
type Output struct {
	// Files are those in which its CRDs are written, since findings stand on their lines.
	Files []*File
	// IsIncomplete says that the tool did not run, so that the target may install CRDs which Files does not show.
	IsIncomplete bool
	// IsUnpatched says that the builder made use of Job.Unpatched.
	IsUnpatched bool
	// Release is nil for plain files, and if the tool did not run.
	Release *Release
	// Applied are further inputs, such as patches, whose whole effect Files shows.
	Applied []*source.File
}

// Release names the CRDs of a build by the way in which they get onto a cluster.
type Release struct {
	// Name is the chart's, and At where the target is declared.
	Name string
	At   finding.Location
	// IsWhole is false if a part was not built, which may have more CRDs.
	IsChart, IsWhole bool
	// Applied are those that an upgrade updates, and OnInstall those that only an installation creates.
	Applied, OnInstall []string
}

// File is a file of the tree, or of an archive, as one build reads it.
type File struct {
	*source.File
	// Key is the file's name in the target, which pairs it with the other side's.
	Key string
	// Via is the path by which the build reaches the file. It differs from Path behind a symlink.
	Via string
	// Built is nil if the file's CRDs are installed as they are written.
	Built *Built
	// Archive is the file of the tree that this one is packed in, or nil.
	Archive *source.File
	// IsFetched says that the file was downloaded, and so is no copy that the repository keeps.
	IsFetched bool
	// PinnedIn has the file in which the pin of a download moves, and AlsoPinnedIn those in which a pin of the same source stays.
	PinnedIn, AlsoPinnedIn []string
	// Release is that of its Output.
	Release *Release
	// ListedAt is the line by which the target takes the file, or else where the target is declared.
	ListedAt finding.Location
	// Blame returns the edit to another input of the build that likeliest caused a diagnostic, or nil. It may itself be nil.
	Blame func(*finding.Diagnostic) *finding.Source
}

// Built is what a tool made of a file.
type Built struct {
	// Text has the CRDs that the tool made.
	Text []byte
	// Replace puts those in place of the ones that were read from the file's own text, at its lines.
	Replace func(written *crdfile.File, data []byte) *crdfile.File
	digest  string
}

// NewBuilt returns what a tool made of a file. replace must give the same for the same text.
func NewBuilt(text []byte, replace func(written *crdfile.File, data []byte) *crdfile.File) *Built {
	return &Built{Text: text, Replace: replace, digest: source.BlobHash(text)}
}

// ID is equal for files that give the same CRDs at the same place.
type ID struct {
	file  *source.File
	built string
}

// ID returns the zero ID for a nil file.
func (f *File) ID() ID {
	switch {
	case f == nil:
		return ID{}
	case f.Built == nil:
		return ID{file: f.File}
	}
	return ID{f.File, f.Built.digest}
}

// Digest is equal for files that give the same CRDs at the same lines, wherever they are.
func (f *File) Digest() string {
	return f.Hash() + f.ID().built
}

// IsSameAs reports whether the change leaves a file where and as it was, and with it what is built from it.
func (f *File) IsSameAs(old *File) bool {
	return f != nil && old != nil && f.Path == old.Path && source.IsSame(old.File, f.File) && f.ID().built == old.ID().built
}

// Source returns nil for a nil file.
func (f *File) Source() *source.File {
	return f.ID().file
}

// Size is zero for a nil file.
func (f *File) Size() int64 {
	return f.Source().Size()
}
