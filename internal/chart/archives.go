package chart

import (
	"bytes"
	"compress/gzip"
	"io"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/source"
)

// maxArchiveDepth is far above real use, and stops an archive that contains itself.
const maxArchiveDepth = 10

// IsArchive reports whether a file will be read as a packaged chart.
func IsArchive(name string, data []byte) bool {
	var c chart
	return isArchiveName(name) && isChart(c.filesOf(&member{path: name, data: data}))
}

func isChart(files []*archive.BufferedFile) bool {
	return slices.ContainsFunc(files, func(f *archive.BufferedFile) bool { return f.Name == metadataFile })
}

// unpack adds the files of an archive, which is the chart itself or one of its subcharts.
func (c *chart) unpack(packed *member) {
	files := c.filesOf(packed)
	if packed.name == "" && !isChart(files) {
		return
	}
	folder := c.folderFor(packed.name)
	for _, f := range files {
		c.add(&member{name: path.Join(folder, f.Name), path: path.Join(packed.path, f.Name), file: packed.file.Member(f.Name, f.Data), data: f.Data})
	}
}

// filesOf returns what an archive holds, or records why it cannot.
func (c *chart) filesOf(packed *member) []*archive.BufferedFile {
	// Helm's limit counts only contents, so it would let an archive hold empty files without end.
	if plain, err := gzip.NewReader(bytes.NewReader(packed.data)); err == nil {
		size, _ := io.CopyN(io.Discard, plain, maxSize)
		if c.size+size >= maxSize || strings.Count(packed.path, ".tgz/") >= maxArchiveDepth {
			c.isOversized = true
			return nil
		}
	}
	files, err := archive.LoadArchiveFiles(bytes.NewReader(packed.data))
	if err != nil {
		c.lack("%s is no chart archive: %v", path.Base(packed.path), err)
	}
	return files
}

// folderFor names an unpacked archive without its version, so that its files have the same names on both sides.
func (c *chart) folderFor(archiveName string) string {
	if archiveName == "" {
		return ""
	}
	stem, _ := series(archiveName)
	folder := stem + "archive"
	for slices.ContainsFunc(c.members, func(m *member) bool { return strings.HasPrefix(m.name, folder+"/") }) {
		folder += "+"
	}
	return folder
}

// isPackageOfFolder reports whether a chart is an archive with the very CRDs and values of a chart folder in its tree.
// Their changes are checked in the folder, when they are made, and not again when they are packaged.
func (c *chart) isPackageOfFolder() bool {
	if c == nil || c.archive == nil || c.isNamed() || !slices.ContainsFunc(c.members, (*member).mayHoldCRD) {
		return false
	}
	return slices.ContainsFunc(chartsIn(c.side), func(folder *chart) bool {
		return folder.archive == nil && !slices.ContainsFunc(c.members, func(m *member) bool {
			original := c.side.File(path.Join(folder.root, m.name))
			return (m.mayHoldCRD() || m.name == "values.yaml") && (original == nil || original.Hash() != m.file.Hash())
		})
	})
}

// addArchives has the CRDs in archives read like any others, whether or not the chart renders.
func (u *upgrade) addArchives() {
	for _, c := range u.sides() {
		for _, m := range c.members {
			if m.file.IsMember() && m.statesCRD && source.IsManifestName(m.name) && !u.isLeftAlone(c, m) {
				u.additions = append(u.additions, m.file.TakeAsManifest)
			}
		}
	}
}

// isLeftAlone reports whether a file of the old chart is missing from the new side without being deleted: it is in an
// earlier version's folder, which is read where it stays, or in a dependency that is still wanted but no longer committed.
func (u *upgrade) isLeftAlone(c *chart, m *member) bool {
	if c != u.old || u.new == nil {
		return false
	}
	if u.oldStays && c.archive == nil {
		return true
	}
	return m.file.IsMember() && slices.ContainsFunc(u.new.metadata.Dependencies, func(wanted helmchart.Dependency) bool {
		folder := "charts/" + wanted.Name
		return strings.HasPrefix(m.name, folder+"-archive/") && u.new.member(folder+"-archive/"+metadataFile) == nil && !u.new.hasSubchart(folder)
	})
}

// skipUnreadArchive lists a file that is named like a packaged chart, and may hold CRDs for all that is known.
func (u *upgrade) skipUnreadArchive() {
	c := u.new
	if c == nil || c.archive == nil || c.version == nil {
		return
	}
	if c.isOversized {
		c.lack("the archive is over the limit of %d MiB", maxSize>>20)
	}
	if c.lacks != "" {
		u.report.Skipped = append(u.report.Skipped, finding.Skipped{File: c.archive.Name(), Reason: c.lacks})
	}
}
