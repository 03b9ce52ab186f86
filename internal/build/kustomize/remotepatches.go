package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// specPatch is one that a build applies.
type specPatch struct {
	crdfile.SpecPatch
	file *source.File
}

// reportRemotePatches reports the patches that come, go or change, if they are for a CRD that the build would download.
func (u *upgrade) reportRemotePatches(crdFiles []*build.File) (report finding.Report) {
	if !u.isInPlace() || len(u.old.allForeign()) == 0 || len(u.new.allForeign()) == 0 {
		return report
	}
	mayBeLocal := func(p specPatch) bool {
		return slices.ContainsFunc(crdFiles, func(f *build.File) bool {
			// A target is a regular expression, and one that does not compile is the build's failure.
			name, err := regexp.Compile(p.Name)
			return err != nil || name.Match(u.old.texts[f.File]) || name.Match(u.new.texts[f.File])
		})
	}
	onlyIn := func(own, others []specPatch) []specPatch {
		return slices.DeleteFunc(slices.Clone(own), func(p specPatch) bool {
			return mayBeLocal(p) || slices.ContainsFunc(others, func(other specPatch) bool { return other.Name == p.Name && other.Digest == p.Digest })
		})
	}
	before, after := u.old.specPatches(), u.new.specPatches()
	added := onlyIn(after, before)
	for _, p := range added {
		report.Diagnose(rules.RemotePatchChanged(p.file.Name(), p.SpecPatch, false))
	}
	for _, p := range onlyIn(before, after) {
		if !slices.ContainsFunc(added, func(edited specPatch) bool { return edited.Name == p.Name }) {
			report.Diagnose(rules.RemotePatchChanged(p.file.Name(), p.SpecPatch, true))
		}
	}
	return report
}

func (s *side) specPatches() (patches []specPatch) {
	for f, text := range s.texts {
		if !s.isResource(f) {
			for _, p := range crdfile.Parse(f.Name(), text).SpecPatches {
				p.Name = cmp.Or(strings.Join(s.targetsOf(f), "|"), p.Name)
				patches = append(patches, specPatch{p, f})
			}
		}
	}
	return patches
}
