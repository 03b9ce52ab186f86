package gate

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/manifest"
)

// shelf holds parsed files for as long as a pair needs them, so that a bundle
// that was split into a hundred files is parsed once and not a hundred times.
type shelf struct {
	mutex sync.Mutex
	files map[*file]*shelved
}

type shelved struct {
	readers int
	parse   func() (*manifest.File, error)
}

func (s *shelf) expect(ctx context.Context, p *place) {
	if p == nil {
		return
	}
	if s.files[p.file] == nil {
		s.files[p.file] = &shelved{parse: sync.OnceValues(func() (*manifest.File, error) {
			return p.file.parse(ctx, new(manifest.Parser))
		})}
	}
	s.files[p.file].readers++
}

func (s *shelf) take(p *place) (*manifest.Document, error) {
	if p == nil {
		return nil, nil
	}
	s.mutex.Lock()
	item := s.files[p.file]
	if item.readers--; item.readers == 0 {
		delete(s.files, p.file)
	}
	s.mutex.Unlock()

	parsed, err := item.parse()
	if err != nil {
		return nil, err
	}
	if p.position >= len(parsed.Documents) {
		return nil, fmt.Errorf("%s changed while it was being checked", p.file.Path)
	}
	return p.documentIn(parsed), nil
}

// reread reads the documents of each comparison again, for work to use.
func reread(ctx context.Context, comparisons []*comparison, work func(c *comparison, before, after *manifest.Document)) error {
	comparisons = slices.SortedFunc(slices.Values(comparisons), func(a, b *comparison) int { return comparePlaces(a.either(), b.either()) })
	files := shelf{files: map[*file]*shelved{}}
	for _, c := range comparisons {
		files.expect(ctx, c.old)
		files.expect(ctx, c.new)
	}
	return each(ctx, comparisons, func(_ context.Context, c *comparison) error {
		var before, after *manifest.Document
		err := both(func() (err error) {
			before, err = files.take(c.old)
			return err
		}, func() (err error) {
			after, err = files.take(c.new)
			return err
		})
		if err == nil {
			work(c, before, after)
		}
		return err
	})
}
