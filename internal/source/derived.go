package source

import (
	"path"
	"strings"
)

// derived is what a file is besides an entry of its tree.
type derived struct {
	// archive is set for a file that is inside another, and content is then its own.
	archive *File
	content []byte
	// rendered holds the CRDs that Helm made of the file. It is nil for a file that Helm was not asked about.
	rendered []string
	// renderedHash covers both the content and what was rendered.
	renderedHash string
}

// Member returns a file inside this one, an archive. Its path is that of a file in a folder of the archive's name.
func (f *File) Member(name string, content []byte) *File {
	member := &File{Entry: Entry{Path: path.Join(f.Path, name), ID: BlobHash(content)}, snapshot: f.snapshot}
	member.archive, member.content = f, content
	member.size.Store(new(int64(len(content))))
	return member
}

// IsMember reports whether the file is inside an archive.
func (f *File) IsMember() bool {
	return f.archive != nil
}

// TakeAsManifest makes the file one of its snapshot's manifests, whatever its name. For a
// member, that takes the place of its archive. It may not be called concurrently with any other use of the snapshot.
func (f *File) TakeAsManifest() {
	f.snapshot.manifests[f.Path] = f
	if f.IsMember() {
		delete(f.snapshot.manifests, f.archive.Path)
	}
}

// AddRendered is TakeAsManifest for a file that Helm has rendered, with any CRDs that it made of it.
// The file counts as changed if those do.
func (f *File) AddRendered(crds ...string) {
	f.TakeAsManifest()
	f.renderedHash, f.rendered = "", append(append([]string{}, f.rendered...), crds...)
	if len(f.rendered) > 0 {
		f.renderedHash = BlobHash([]byte(f.Hash() + strings.Join(f.rendered, "\n---\n")))
	}
}

// Rendered returns the CRDs that Helm made of the file, and whether it was asked.
func (f *File) Rendered() ([]string, bool) {
	return f.rendered, f.rendered != nil
}
