package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// WorkTree returns the files as they are now: committed or not, but not those that git ignores.
func (r *Repository) WorkTree() Tree {
	return &workTree{repository: r}
}

// workTree takes unmodified files from git's index. That spares hashing them,
// and hides what a checkout does: converted line ends and sparse folders.
type workTree struct {
	repository *Repository
	// modified holds the paths that are read from disk.
	modified sync.Map
}

func (w *workTree) List(ctx context.Context) ([]Entry, error) {
	entries, err := w.listModified(ctx)
	if err != nil {
		return nil, err
	}
	records, err := w.repository.records(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	var unmodified []Entry
	for _, record := range records {
		// A record is "MODE HASH STAGE\tPATH".
		about, name, _ := strings.Cut(record, "\t")
		if _, modified := w.modified.Load(name); !modified {
			fields := strings.Fields(about)
			unmodified = appendBlob(unmodified, name, fields[0], fields[1])
		}
	}
	err = w.repository.measure(ctx, unmodified)
	entries = append(entries, unmodified...)
	sortByPath(entries)
	return entries, err
}

func (w *workTree) listModified(ctx context.Context) ([]Entry, error) {
	names, err := w.repository.records(ctx, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var entries []Entry
	// A file in conflict is listed once for each of its sides.
	for _, name := range slices.Compact(names) {
		w.modified.Store(name, true)
		info, err := os.Lstat(w.location(name))
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
			return nil, err
		case !isListed(name, info.Mode()) || w.isBehindSymlink(name):
			continue
		}
		entry, err := diskEntry(name, w.location(name), info)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// isBehindSymlink reports whether a symlink has replaced a folder above a file of the index.
func (w *workTree) isBehindSymlink(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(w.location(dir)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

func (w *workTree) Read(ctx context.Context, entry Entry) ([]byte, error) {
	if _, modified := w.modified.Load(entry.Path); modified {
		return readDisk(w.location(entry.Path), entry)
	}
	return w.repository.objects.read(ctx, entry.Hash)
}

func (w *workTree) location(name string) string {
	return filepath.Join(w.repository.Root, filepath.FromSlash(name))
}
