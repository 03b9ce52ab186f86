package inventory

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/parallel"
)

// Sides is a CRD before and after a change. Either entry may be nil, but not both.
type Sides struct {
	Old, New *Entry
}

// Documents are those of two sides. Each is nil where there is no entry.
type Documents struct {
	Old, New *manifest.Document
}

// Latest returns the new side, or the old one of a CRD that is gone.
func (s Sides) Latest() *Entry {
	return cmp.Or(s.New, s.Old)
}

// Earliest returns the old side, or the new one of a CRD that has none.
func (s Sides) Earliest() *Entry {
	return cmp.Or(s.Old, s.New)
}

// Compare orders sides by where their entries stand.
func (s Sides) Compare(other Sides) int {
	return cmp.Or(s.Latest().Compare(other.Latest()), s.Earliest().Compare(other.Earliest()))
}

// Content is equal for sides that differ only in the files' names.
func (s Sides) Content() [2]Content {
	return [2]Content{s.Old.Content(), s.New.Content()}
}

// Size estimates the bytes of text in both sides.
func (s Sides) Size() int64 {
	return s.Earliest().size + s.Latest().size
}

func (s Sides) sides() Sides { return s }

// loadable is any type that embeds Sides.
type loadable interface {
	parallel.Job
	sides() Sides
}

// Load gets the documents of each item again, and returns what work makes of them, in the items' order. It calls work concurrently.
// Items of one file should be adjacent, since a file stays parsed from the first of them to the last.
func Load[T loadable, Result any](ctx context.Context, items []T, work func(T, Documents) (Result, error)) ([]Result, error) {
	cache := parseCache{files: map[cacheKey]*cachedFile{}}
	for _, item := range items {
		cache.reserve(ctx, item.sides().Old)
		cache.reserve(ctx, item.sides().New)
	}
	return parallel.Map(ctx, items, func(_ context.Context, item T) (result Result, err error) {
		var documents Documents
		err = parallel.Both(func() (err error) {
			documents.Old, err = cache.take(item.sides().Old)
			return err
		}, func() (err error) {
			documents.New, err = cache.take(item.sides().New)
			return err
		})
		if err != nil {
			return result, err
		}
		return work(item, documents)
	})
}

// parseCache holds parsed files for as long as an item needs them, so that a bundle
// that was split into a hundred files is parsed once and not a hundred times.
type parseCache struct {
	mutex sync.Mutex
	files map[cacheKey]*cachedFile
}

type cacheKey struct {
	*Inventory
	build.ID
}

type cachedFile struct {
	reservations int
	read         func() (Contents, error)
}

func (cache *parseCache) reserve(ctx context.Context, e *Entry) {
	if e == nil || e.document != nil {
		return
	}
	key := cacheKey{e.inventory, e.File.ID()}
	if cache.files[key] == nil {
		cache.files[key] = &cachedFile{read: sync.OnceValues(func() (Contents, error) {
			return e.inventory.read(ctx, e.File, e.inventory.parser, nil)
		})}
	}
	cache.files[key].reservations++
}

func (cache *parseCache) take(e *Entry) (*manifest.Document, error) {
	if e == nil {
		return nil, nil
	}
	if e.document != nil {
		return e.document, nil
	}
	key := cacheKey{e.inventory, e.File.ID()}
	cache.mutex.Lock()
	cached := cache.files[key]
	cached.reservations--
	if cached.reservations == 0 {
		delete(cache.files, key)
	}
	cache.mutex.Unlock()

	contents, err := cached.read()
	if err != nil {
		return nil, err
	}
	if e.Index >= len(contents.Documents) {
		return nil, fmt.Errorf("%s changed while it was being checked", e.File.Name())
	}
	return contents.Document(e), nil
}
