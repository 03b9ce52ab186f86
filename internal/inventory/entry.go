package inventory

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"strings"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// Entry is one copy of a CRD as a build has it: enough to pair it and to load it again.
type Entry struct {
	File *build.File
	// Index is the position among the file's documents.
	Index int

	Name, APIVersion string
	// Kind is the custom resource's, or "" if a template produces it. It stands in for a name that a template produces.
	Kind    string
	Claimed []ClaimedName
	// Digest is equal for copies that differ at most in layout and comments.
	Digest [sha256.Size]byte
	// IsFixture says that the copy is among tests, docs or examples.
	IsFixture bool
	// Lags says that the copy follows its source later, and IsBundled that its file has other objects too.
	Lags, IsBundled bool
	API             API
	// DryRun is nil unless the copy is what a cluster would make of a file.
	DryRun *rules.DryRun

	inventory *Inventory
	// document is nil unless the file was retained.
	document *manifest.Document
	// size is an even share of the file's.
	size int64
}

// HasTemplatedName reports whether a template produces a part of the name.
func (e *Entry) HasTemplatedName() bool {
	return strings.Contains(e.Name, manifest.Placeholder)
}

// Group returns the API group, or "" if a template produces part of the name.
func (e *Entry) Group() string {
	_, group, _ := strings.Cut(e.Name, ".")
	if e.HasTemplatedName() {
		return ""
	}
	return group
}

// Compare orders entries, which workers collect in any order.
func (e *Entry) Compare(other *Entry) int {
	return cmp.Or(strings.Compare(e.File.Path, other.File.Path), cmp.Compare(e.Index, other.Index), bytes.Compare(e.Digest[:], other.Digest[:]))
}

// Content is equal for entries whose documents have the same text at the same lines.
type Content struct {
	file, view string
	index      int
}

// Content returns the zero Content for a nil entry.
func (e *Entry) Content() (content Content) {
	if e != nil {
		content.file, content.index = e.File.Digest(), e.Index
	}
	if e != nil && e.inventory.IsView() {
		content.view = e.inventory.view.name
	}
	return content
}

// Contents is a file that has been read.
type Contents struct {
	*crdfile.File
	// Entries has one for each of the file's documents.
	Entries []*Entry
}

// summary is what a search needs of a file.
type summary struct {
	entries []*Entry
	// isUnreadable says that a part claims to be a CRD and cannot be read, and isOpaque that the content cannot be seen at all.
	isUnreadable, isOpaque bool
}

func (c Contents) summary() summary {
	return summary{c.Entries, len(c.Problems) > 0, c.Opaque != ""}
}

// Document returns an entry's document, or nil for a nil entry.
func (c Contents) Document(e *Entry) *manifest.Document {
	if e == nil {
		return nil
	}
	return c.Documents[e.Index]
}

// Read reads a changed file, and remembers its entries for later searches. A nil file is an empty one.
// The parser may be shared with the file's other side.
func (inv *Inventory) Read(ctx context.Context, f *build.File, parser crdfile.Parser) (Contents, error) {
	contents, err := inv.read(ctx, f, parser, nil)
	if err != nil || f == nil {
		return contents, err
	}
	inv.mutex.Lock()
	defer inv.mutex.Unlock()
	if known, isRead := inv.entries[f.ID()]; isRead {
		contents.Entries = known.entries
		return contents, nil
	}
	inv.entries[f.ID()] = contents.summary()
	if len(contents.Entries) > 0 && f.Size() <= inv.room {
		inv.room -= f.Size()
		for _, e := range contents.Entries {
			e.document = contents.Document(e)
		}
	}
	return contents, nil
}

// maxRetained is how many bytes of one side's changed files stay parsed, which spares most changes every second reading.
// A parsed file takes about ten times its size.
const maxRetained = 2 << 20

// MaxParsed is how many bytes of the last documents stay parsed for their copies, for both sides and the last release together.
const MaxParsed = 10 << 20

// ExpectToRead tells the inventories the sizes of their changed files. Of many times maxRetained, they
// keep nothing, since that would spare little and slow every garbage collection.
func ExpectToRead(before, after *Inventory, oldSize, newSize int64) {
	if max(oldSize, newSize) <= 10*maxRetained {
		parser := crdfile.NewParser(MaxParsed)
		before.room, after.room, before.parser, after.parser = maxRetained, maxRetained, parser, parser
	}
}

// KeepsParsed reports whether the change is small enough for its documents to stay in memory.
func (inv *Inventory) KeepsParsed() bool {
	return inv.parser != crdfile.Parser{}
}

// Parser returns the one to read both sides of a changed file with.
func (inv *Inventory) Parser() crdfile.Parser {
	if inv.KeepsParsed() {
		return inv.parser
	}
	return crdfile.NewParser(MaxParsed)
}

// read takes a file for an empty one if wanted, which may be nil, rules it out.
func (inv *Inventory) read(ctx context.Context, f *build.File, parser crdfile.Parser, wanted Wanted) (Contents, error) {
	if f == nil {
		return Contents{File: &crdfile.File{}}, nil
	}
	data, err := f.Read(ctx)
	switch {
	case errors.Is(err, source.ErrTooLarge):
		return Contents{File: crdfile.Oversized(f.Name())}, nil
	case err != nil:
		return Contents{}, err
	case wanted != nil && !wanted(data) && (f.Built == nil || !wanted(f.Built.Text)):
		return Contents{File: &crdfile.File{}}, nil
	}
	contents := Contents{File: parser.Parse(f.Name(), data)}
	if f.Built != nil {
		contents.File = f.Built.Replace(contents.File, data)
	}
	written := contents.Documents
	contents.Documents = nil
	for _, doc := range written {
		e := &Entry{File: f, Index: len(contents.Entries), inventory: inv, size: f.Size() / int64(len(written))}
		if inv.IsView() {
			if doc, e.DryRun, err = inv.view.of(ctx, f, doc); err != nil {
				return contents, err
			}
		}
		if doc != nil {
			e.Name, e.APIVersion, e.Kind = doc.Name, doc.APIVersion, doc.Root().StringAt("spec", "names", "kind")
			e.Claimed, e.Digest, e.IsFixture = claimedNames(doc), doc.Digest(), source.IsFixturePath(f.Path)
			e.Lags, e.IsBundled, e.API = inv.Lags(f.Path) || inv.Lags(f.Via), len(written) > 1 || contents.HasOtherObjects, apiOf(doc)
			contents.Documents, contents.Entries = append(contents.Documents, doc), append(contents.Entries, e)
		}
	}
	return contents, nil
}
