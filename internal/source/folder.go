package source

import (
	"context"
	"io/fs"
	"path/filepath"
)

// Folder returns the files in and below dir, with paths relative to it.
func Folder(dir string) Tree {
	return folder{dir: dir}
}

type folder struct {
	disk
	dir string
}

func (f folder) List(ctx context.Context) ([]Entry, error) {
	// The user chose the folder, so it may be a symlink, unlike anything in it.
	root, err := filepath.EvalSymlinks(f.dir)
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
		case item.IsDir():
			return ctx.Err()
		}
		name, err := filepath.Rel(root, location)
		entries = appendDiskEntry(entries, filepath.ToSlash(name), location, item.Type())
		return err
	})
	sortByPath(entries)
	return entries, err
}
