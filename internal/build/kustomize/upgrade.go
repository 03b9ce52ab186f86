package kustomize

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// upgrade is one kustomization before and after the change. Either side may be nil.
type upgrade struct {
	old, new *side
	edits    func() []edit
}

func (u *upgrade) latest() *side {
	return cmp.Or(u.new, u.old)
}

// isInPlace reports whether both sides are the same folder or have one owner, so that whoever applied the one will apply the other.
func (u *upgrade) isInPlace() bool {
	return u.old != nil && u.new != nil && (u.old.name == u.new.name || u.movedPointer() != nil)
}

// movedPointer returns the new side of a pointer that pointed at the old folder, or nil.
func (u *upgrade) movedPointer() *pointer {
	for i := 0; u.old != nil && u.new != nil && i < len(u.new.pointers); i++ {
		p := &u.new.pointers[i]
		if slices.ContainsFunc(u.old.pointers, func(old pointer) bool { return old.id() == p.id() && old.folder != p.folder }) {
			return p
		}
	}
	return nil
}

// reportDropped reports the CRDs that Flux prunes when some of a side's owners go from a tree, or point at nothing there.
func (s *side) reportDropped(owners []string, now *source.Snapshot) (report finding.Report) {
	for _, p := range s.pointers {
		isAbandoned := p.clusters != nil && !slices.ContainsFunc(p.clusters, func(c cluster) bool { return c.prunesIn(now) })
		for _, o := range s.Objects {
			if o.isCRD() && p.isFlux && slices.Contains(owners, p.id()) && !isAbandoned {
				report.Diagnose(rules.LeftBuild(rules.BuildLoss{CRD: o.Name, Old: p.line, IsKept: o.IsKept || p.isOrphaning, IsUnapplied: true}))
			}
		}
	}
	return report
}

// originOf returns the file of a built object, or nil.
func (s *side) originOf(o Object) *source.File {
	if o.Origin == "" {
		return nil
	}
	return s.target.Inputs[path.Clean(o.Origin)]
}

// crdsFrom returns the built CRDs of one of the files.
func (s *side) crdsFrom(f *build.File) []Object {
	return slices.DeleteFunc(slices.Clone(s.Objects), func(o Object) bool {
		// A patch that replaces all annotations takes the origin with it.
		isOwn := s.originOf(o) == f.File || s.originOf(o) == nil && bytes.Contains(s.texts[f.File], []byte(o.Name))
		return !o.isCRD() || !isOwn
	})
}

// output gives each of a side's files the CRDs that were built from it.
func (u *upgrade) output(s *side, files []*build.File) (output build.Output) {
	if s == nil {
		return output
	}
	var names []string
	for _, f := range files {
		var documents [][]byte
		for _, o := range s.crdsFrom(f) {
			documents, names = append(documents, o.JSON), append(names, o.Name)
		}
		text := bytes.Join(documents, []byte("\n---\n"))
		f.Built = build.NewBuilt(text, func(written *crdfile.File, data []byte) *crdfile.File { return written.WithPatches(data, text) })
		f.Blame = u.blame(f)
	}
	output.Files = files
	// In a build that lacks some resources, a patch that names none of the CRDs may be for a missing one.
	isWhole := len(s.allForeign()) == 0
	output.Release = &build.Release{At: s.locate(), IsWhole: isWhole}
	for _, o := range s.Objects {
		if o.isCRD() {
			output.Release.Applied = append(output.Release.Applied, o.Name)
		}
	}
	for _, f := range files {
		f.Release = output.Release
	}
	for f, text := range s.texts {
		isListed := slices.ContainsFunc(files, func(own *build.File) bool { return own.File == f })
		targets := s.targetsOf(f)
		namesCRD := slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(text, []byte(name)) || slices.Contains(targets, name) })
		if !isListed && !s.isResource(f) && (isWhole || namesCRD) {
			output.Applied = append(output.Applied, f)
		}
	}
	return output
}

func (s *side) isResource(f *source.File) bool {
	for _, r := range s.allReferences {
		if r.file == f && r.role == asResource {
			return true
		}
	}
	return false
}

// reportFailure says why a side does not build, if one does not.
func (u *upgrade) reportFailure() (report finding.Report) {
	switch {
	case u.new.hasFailed() && u.isInPlace() && !u.old.hasFailed():
		at, cause, isSure := u.new.explainFailure()
		if isSure {
			report.Diagnose(rules.KustomizationBroken(at, cause))
		} else {
			report.Diagnose(rules.KustomizationUnchecked(at, "without its remote resources, charts and plugins it no longer builds: "+cause))
		}
	case u.new.hasFailed():
		_, cause, _ := u.new.explainFailure()
		report.Skip(u.new.file.Name(), "the kustomization was not built, so its files were read without patches: "+cause)
	case u.old.hasFailed() && u.new != nil:
		_, cause, _ := u.old.explainFailure()
		report.Skip(u.new.file.Name(), "the old kustomization was not built, so the files were read without patches: "+cause)
	}
	return report
}

// accumulating matches what Kustomize puts before an error for each level of includes.
var accumulating = regexp.MustCompile(`(?s)^.*(recursed (accumulation of|merging from) path '[^']*'|couldn't make target for path '[^']*'): `)

// maxFailureLength bounds a message, in which Kustomize may quote a whole object.
const maxFailureLength = 400

// explainFailure gives the same for all overlays of a broken base. isSure says that the foreign entries are not to blame.
func (s *side) explainFailure() (at finding.Location, cause string, isSure bool) {
	for owner, r := range s.allReferences {
		if r.file == nil && r.folder == nil && r.role != asData {
			return owner.locate(r.written), r.written + " is no file, and no folder with a kustomization", true
		}
	}
	cause = strings.Join(strings.Fields(accumulating.ReplaceAllString(s.Failure, "")), " ")
	cause = strings.ToValidUTF8(cause[:min(len(cause), maxFailureLength)], "")
	at, isSure = s.locate(), len(s.allForeign()) == 0
	for _, k := range s.closure() {
		if !k.isValid {
			return k.locate(), cause, true
		}
		if strings.Contains(s.Failure, "path '"+inMemory(k.folder)+"'") {
			at = k.locate()
		}
	}
	for owner, r := range s.allReferences {
		if r.file != nil && strings.Contains(cause, r.written) {
			at = owner.locate(r.written)
		}
	}
	return at, cause, isSure
}

// compareBuilds reports what only the whole outputs show.
func (u *upgrade) compareBuilds(oldFiles, newFiles []*build.File) (report finding.Report) {
	if u.new == nil {
		return report
	}
	for _, owner := range u.new.closure() {
		if len(owner.foreign) > 0 {
			report.Skip(owner.file.Name(), "built without what needs a download, Helm or a plugin: "+describeForeign(owner.foreign))
		}
	}
	for _, f := range newFiles {
		for _, o := range u.new.crdsFrom(f) {
			if meant := u.new.misnamedService(o.Name); meant != "" && u.old.misnamedService(o.Name) == "" {
				report.Diagnose(rules.ConversionServiceMissing(u.new.locateService(f, o), o.Name, o.Service.Name, meant))
			}
		}
	}
	for i := 0; u.isInPlace() && i < len(oldFiles); i++ {
		for _, o := range u.old.crdsFrom(oldFiles[i]) {
			if _, isKept := u.new.crd(o.Name); !isKept {
				report.Diagnose(rules.LeftBuild(u.lossOf(o, oldFiles[i])))
			}
		}
	}
	return report
}

func describeForeign(entries []string) string {
	names := slices.Clone(entries)
	for i, entry := range names {
		if isInline(entry) {
			names[i] = "a plugin"
		}
	}
	return strings.Join(names, ", ")
}

func (s *side) crd(name string) (Object, bool) {
	if at := slices.IndexFunc(s.Objects, func(o Object) bool { return o.isCRD() && o.Name == name }); at >= 0 {
		return s.Objects[at], true
	}
	return Object{}, false
}

func (u *upgrade) lossOf(o Object, f *build.File) rules.BuildLoss {
	loss := rules.BuildLoss{CRD: o.Name, Old: f.ListedAt, IsKept: o.IsKept || u.new.isNeverPruned}
	loss.MayBeRemote = slices.ContainsFunc(u.new.allForeign(), func(entry string) bool { return !slices.Contains(u.old.allForeign(), entry) })
	switch cause := bestEdit(u.edits(), o.Name, []string{"$patch", path.Base(f.Path)}, false); {
	case cause == nil:
		loss.New = u.new.locate("resources")
	case cause.Deleted:
		loss.Old, loss.New = cause.Location, cause.Parent
	default:
		loss.New = cause.Location
	}
	return loss
}

// misnamedService returns the Service that a CRD's webhook must mean and does not call. A build with foreign entries may have any.
func (s *side) misnamedService(crdName string) string {
	if s == nil || len(s.allForeign()) > 0 {
		return ""
	}
	var services []build.Service
	for _, o := range s.Objects {
		if o.Kind == "Service" {
			services = append(services, o.Service)
		}
	}
	definition, _ := s.crd(crdName)
	return definition.Service.Misnamed(services, func(service, name string) bool { return service == name })
}

// locateService returns the line that names the Service: in a patch of the CRD, or else in its own file.
func (s *side) locateService(f *build.File, o Object) finding.Location {
	written := f.File
	for _, r := range s.allReferences {
		if text := s.texts[r.file]; r.role == asPatch && bytes.Contains(text, []byte(o.Name)) && bytes.Contains(text, []byte(o.Service.Name)) {
			written = r.file
		}
	}
	return build.LineWith(written.Name(), s.texts[written], "name: "+o.Service.Name, "service:", o.Name)
}
