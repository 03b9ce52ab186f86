package gate

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/manifest"
)

// sightings is what a search found of some CRDs.
type sightings struct {
	// places are sorted, and may include other CRDs that share a file with those wanted.
	places []*place
	copies catalogue
	// webhooks holds, by a CRD's name, the first file with a patch that gives it a conversion webhook.
	webhooks map[string]string
	// unreadable holds the paths of the files in which a copy may hide.
	unreadable map[string]bool
}

// search looks through files of the side for CRDs of the given places' names.
func (s *side) search(ctx context.Context, files []*file, wanted []*place) (sightings, error) {
	found := sightings{webhooks: map[string]string{}, unreadable: map[string]bool{}}
	if len(wanted) == 0 {
		return found, nil
	}
	if err := s.announce(ctx, files); err != nil {
		return found, err
	}
	names := slices.Collect(maps.Keys(newCatalogue(wanted).byName))
	var mutex sync.Mutex
	err := each(ctx, files, func(ctx context.Context, f *file) error {
		parsed, err := f.parseIfItMayHold(ctx, names)
		if _, panicked := asFailure(err, f.Path); panicked {
			parsed = &manifest.File{Problems: []manifest.Problem{{Message: err.Error()}}}
		} else if err != nil {
			return err
		}
		places := placesIn(f, parsed)
		mutex.Lock()
		defer mutex.Unlock()
		found.add(f, parsed, places)
		return nil
	})
	slices.SortFunc(found.places, comparePlaces)
	found.copies = newCatalogue(found.places)
	return found, err
}

func (f *file) parseIfItMayHold(ctx context.Context, names []string) (parsed *manifest.File, err error) {
	defer catch(&err)
	if f.isOversized() {
		return manifest.Oversized(f.Path), nil
	}
	data, err := f.side.read(ctx, f.Entry)
	if err != nil || !manifest.MayHold(data, names) {
		return &manifest.File{}, err
	}
	return manifest.Parse(f.Path, data), nil
}

func (s *sightings) add(f *file, parsed *manifest.File, places []*place) {
	s.places = append(s.places, places...)
	for _, partial := range parsed.Partials {
		if first := s.webhooks[partial.Name]; partial.Webhook && (first == "" || f.Path < first) {
			s.webhooks[partial.Name] = f.Path
		}
	}
	if len(parsed.Problems) > 0 {
		s.unreadable[f.Path] = true
	}
}
