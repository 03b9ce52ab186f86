package source

import (
	"context"
	"fmt"
	"strings"
)

// git's modes for what is not a regular file.
const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// Revision returns the files of a commit or a tag.
func (r *Repository) Revision(name string) Tree {
	return revision{repository: r, name: name}
}

type revision struct {
	repository *Repository
	name       string
}

func (r revision) List(ctx context.Context) ([]Entry, error) {
	records, err := r.repository.records(ctx, "ls-tree", "-r", "-z", "--end-of-options", r.name)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, record := range records {
		// A record is "MODE TYPE HASH\tPATH".
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		entries = appendBlob(entries, name, fields[0], fields[2])
	}
	sortByPath(entries)
	return entries, r.repository.measure(ctx, entries)
}

func (r revision) Read(ctx context.Context, entry Entry) ([]byte, error) {
	return r.repository.objects.read(ctx, entry.Hash)
}

// appendBlob adds a file that git knows, if a tree lists it.
func appendBlob(entries []Entry, name, mode, hash string) []Entry {
	if mode == symlinkMode || mode != submoduleMode && IsManifestName(name) {
		return append(entries, Entry{Path: name, Hash: hash, Symlink: mode == symlinkMode})
	}
	return entries
}

// measure fills in the entries' sizes. Asking for every file's while listing
// would make a partial clone download them all.
func (r *Repository) measure(ctx context.Context, entries []Entry) error {
	var hashes strings.Builder
	for _, entry := range entries {
		hashes.WriteString(entry.Hash + "\n")
	}
	output, err := git(ctx, r.Root, hashes.String(), "cat-file", "--batch-check", "--buffer")
	if err != nil {
		return err
	}
	headers := strings.Split(output, "\n")
	for i := range entries {
		if entries[i].Size, err = blobSize(headers[i]); err != nil {
			return fmt.Errorf("%s: %w", entries[i].Path, err)
		}
	}
	return nil
}
