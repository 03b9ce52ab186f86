package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/source"
)

// side is a listed tree.
type side struct {
	tree source.Tree
	// label names the side in errors.
	label string
	// files holds the manifests by path. Once links are followed, it also has
	// each symlink's path with the file that it leads to.
	files map[string]*file
	links map[string]source.Entry
	// hashes holds those of the manifests, to tell a file that only moved.
	hashes map[string]bool
	// targets is nil until links are followed.
	targets map[string]string
}

// file is a regular file of a side.
type file struct {
	source.Entry
	side *side
}

func listSide(ctx context.Context, tree source.Tree, label string) (*side, error) {
	s := &side{tree: tree, label: label, files: map[string]*file{}, links: map[string]source.Entry{}, hashes: map[string]bool{}}
	if tree == nil {
		return s, nil
	}
	entries, err := tree.List(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", label, err)
	}
	for _, entry := range entries {
		switch {
		case entry.Symlink:
			s.links[entry.Path] = entry
		case entry.Named || source.IsManifestName(entry.Path):
			s.files[entry.Path] = &file{Entry: entry, side: s}
			s.hashes[entry.Hash] = true
		}
	}
	return s, nil
}

func (r *run) listTrees(ctx context.Context) error {
	return both(func() (err error) {
		r.old, err = listSide(ctx, r.Old, "the old side")
		return err
	}, func() (err error) {
		r.new, err = listSide(ctx, r.New, "the new side")
		return err
	})
}

// filesWhere returns the files that have a path for which keep is true, each once, sorted.
func (s *side) filesWhere(keep func(path string) bool) []*file {
	kept := map[string]*file{}
	for path, f := range s.files {
		if keep(path) {
			kept[f.Path] = f
		}
	}
	var files []*file
	for _, path := range slices.Sorted(maps.Keys(kept)) {
		files = append(files, kept[path])
	}
	return files
}

// announce tells the tree which files are about to be read.
func (s *side) announce(ctx context.Context, files []*file) error {
	var entries []source.Entry
	for _, f := range files {
		if f != nil && !f.isOversized() {
			entries = append(entries, f.Entry)
		}
	}
	return s.prefetch(ctx, entries)
}

func (s *side) prefetch(ctx context.Context, entries []source.Entry) error {
	prefetcher, ok := s.tree.(source.Prefetcher)
	if !ok || len(entries) == 0 {
		return nil
	}
	if err := prefetcher.Prefetch(ctx, entries); err != nil {
		return fmt.Errorf("reading %s: %w", s.label, err)
	}
	return nil
}

func (s *side) read(ctx context.Context, entry source.Entry) ([]byte, error) {
	data, err := s.tree.Read(ctx, entry)
	if err != nil {
		return nil, fmt.Errorf("reading %s of %s: %w", entry.Path, s.label, err)
	}
	return data, nil
}

func (f *file) size() int64 {
	if f == nil {
		return 0
	}
	return f.Size
}

func (f *file) isOversized() bool {
	return f.Size > manifest.MaxFileSize
}

// parse reads the file. No file holds nothing.
func (f *file) parse(ctx context.Context, parser *manifest.Parser) (*manifest.File, error) {
	switch {
	case f == nil:
		return &manifest.File{}, nil
	case f.isOversized():
		return manifest.Oversized(f.Path), nil
	}
	data, err := f.side.read(ctx, f.Entry)
	if err != nil {
		return nil, err
	}
	return parser.Parse(f.Path, data), nil
}
