package pairing

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/source"
)

// maxRetained is how many bytes of changed files stay parsed, which spares most changes every second reading.
// A parsed file takes about ten times its size.
const maxRetained = 4 << 20

// remember keeps what a changed file holds for later searches, and its documents too while there is room.
// It must be called before any other goroutine has the copies.
func (m *matcher) remember(f *source.File, parsed *manifest.File, copies []*Copy) {
	if f == nil {
		return
	}
	m.record(func() {
		m.copiesByFile[f] = copies
		if len(copies) == 0 || m.retained+f.Size() > maxRetained {
			return
		}
		m.retained += f.Size()
		for _, c := range copies {
			c.document = c.documentIn(parsed)
		}
	})
}

// find returns the copies that some files hold of the wanted CRDs, and reads only those files that have not been read.
func (m *matcher) find(ctx context.Context, side *source.Snapshot, files []*source.File, wanted []*Copy) ([]*Copy, error) {
	var copies []*Copy
	unread := slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool {
		known, isRead := m.copiesByFile[f]
		copies = append(copies, known...)
		return isRead
	})
	found, err := Search(ctx, side, unread, Names(wanted))
	copies = append(copies, found.Copies...)
	slices.SortFunc(copies, compareCopies)
	return copies, err
}
