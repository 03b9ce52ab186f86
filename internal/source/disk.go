package source

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// disk is the part of a Tree that reads the entries which have a location.
type disk struct{}

func (disk) Prefetch(context.Context, []Entry) error { return nil }

func (disk) Size(_ context.Context, entry Entry) (int64, error) {
	if entry.Kind == Symlink {
		target, err := readLink(entry.location)
		return int64(len(target)), err
	}
	info, err := os.Stat(entry.location)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (disk) Read(_ context.Context, entry Entry) ([]byte, error) {
	if entry.Kind == Symlink {
		return readLink(entry.location)
	}
	return os.ReadFile(entry.location)
}

func readLink(location string) ([]byte, error) {
	target, err := os.Readlink(location)
	return []byte(filepath.ToSlash(target)), err
}

// appendDiskEntry adds a regular file or a symlink. Pipes and devices are left out, since reading one may never end.
func appendDiskEntry(entries []Entry, name, location string, mode fs.FileMode) []Entry {
	switch {
	case mode&fs.ModeSymlink != 0:
		return append(entries, Entry{Path: name, Kind: Symlink, location: location})
	case mode.IsRegular():
		return append(entries, Entry{Path: name, location: location})
	}
	return entries
}

// hashOnDisk returns git's hash of an entry without holding its content in memory.
func hashOnDisk(entry Entry) (string, error) {
	if entry.Kind == Symlink {
		target, err := readLink(entry.location)
		return BlobHash(target), err
	}
	file, err := os.Open(entry.location)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	return hashBlob(io.LimitReader(file, info.Size()), info.Size())
}

func sortByPath(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
}
