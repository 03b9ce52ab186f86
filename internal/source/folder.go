package source

import (
	"context"
	"io/fs"
	"path/filepath"
)

// Folder returns the manifests in and below dir, with paths relative to it.
func Folder(dir string) Tree {
	return folder(dir)
}

type folder string

func (f folder) List(ctx context.Context) ([]Entry, error) {
	// The user chose the folder, so it may be a symlink, unlike anything in it.
	root, err := filepath.EvalSymlinks(string(f))
	if err != nil {
		return nil, err
	}
	var entries []Entry
	err = filepath.WalkDir(root, func(location string, item fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case item.IsDir() && item.Name() == ".git":
			return filepath.SkipDir
		case !isListed(item.Name(), item.Type()):
			return ctx.Err()
		}
		entry, err := walkedEntry(root, location, item)
		entries = append(entries, entry)
		return err
	})
	sortByPath(entries)
	return entries, err
}

func walkedEntry(root, location string, item fs.DirEntry) (Entry, error) {
	name, err := filepath.Rel(root, location)
	if err != nil {
		return Entry{}, err
	}
	info, err := item.Info()
	if err != nil {
		return Entry{}, err
	}
	return diskEntry(filepath.ToSlash(name), location, info)
}

func (f folder) Read(_ context.Context, entry Entry) ([]byte, error) {
	return readDisk(filepath.Join(string(f), filepath.FromSlash(entry.Path)), entry)
}
