package source

import (
	"context"
	"strings"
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
