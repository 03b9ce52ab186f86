package source

import (
	"context"
	"strings"

	"github.com/crdgate/crdgate/internal/manifest"
)

// Revision returns the files of a commit or a tag.
func (r *Repository) Revision(name string) Tree {
	return revision{blobStore: r.blobs, partialFetcher: &partialFetcher{repository: r, revision: name}}
}

type revision struct {
	*blobStore
	*partialFetcher
}

func (r revision) List(ctx context.Context) ([]Entry, error) {
	records, err := r.repository.records(ctx, "ls-tree", "-r", "-z", "--end-of-options", r.revision)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(records))
	for i, record := range records {
		// A record is "MODE TYPE HASH\tPATH".
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		entries[i] = Entry{Path: name, Kind: KindOfMode(fields[0]), ID: fields[2]}
	}
	sortByPath(entries)
	return entries, nil
}

// Read puts a manifest that git keeps encrypted, or as a pointer, through the filter that a checkout would use.
func (r revision) Read(ctx context.Context, entry Entry) ([]byte, error) {
	data, err := r.blobStore.Read(ctx, entry)
	if err != nil || !IsManifestName(entry.Path) || manifest.Opaque(data) == "" {
		return data, err
	}
	// Where the filter fails, as without its key, the file is reported as one that cannot be seen.
	if plain, err := git(ctx, r.repository.Root, "", "cat-file", "--filters", "--path="+entry.Path, entry.ID); err == nil {
		return []byte(plain), nil
	}
	return data, ctx.Err()
}
