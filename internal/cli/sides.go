package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/crdgate/crdgate/internal/gate"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/source"
)

// sidesOnDisk returns the options that compare two files, pipes or folders, and those of the two that are folders.
func sidesOnDisk(ctx context.Context, oldPath, newPath string) (options gate.Options, folders []string, err error) {
	oldInfo, oldErr := os.Stat(oldPath)
	newInfo, newErr := os.Stat(newPath)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return options, nil, fmt.Errorf("%w\nfor a side without CRDs, give %s or an empty folder", err, os.DevNull)
	}
	side := func(location string, info os.FileInfo, pathOfFile string) (source.Tree, source.Naming) {
		if info.IsDir() {
			folders = append(folders, location)
			return source.Folder(location), source.InFolder(filepath.ToSlash(location))
		}
		return source.SingleFile(location, pathOfFile), func(string) string { return filepath.ToSlash(location) }
	}
	// Two files share one path, so that their CRDs are paired as those of one file are.
	shared := filepath.Base(newPath)
	if newInfo.IsDir() {
		shared = filepath.Base(oldPath)
	}
	options.Old, options.OldNaming = side(oldPath, oldInfo, shared)
	options.New, options.NewNaming = side(newPath, newInfo, shared)
	if nothing, err := os.Stat(os.DevNull); oldInfo.IsDir() || err == nil && os.SameFile(oldInfo, nothing) {
		return options, folders, nil
	}
	return options, folders, requireManifest(ctx, options.Old, oldPath)
}

// requireManifest refuses an old side that is what a failed kubectl or helm leaves, against which every CRD would be new.
func requireManifest(ctx context.Context, tree source.Tree, typed string) error {
	files, err := source.Open(ctx, tree, "the old side", nil)
	if err != nil {
		return err
	}
	data, err := files.Below(".")[0].Read(ctx)
	if errors.Is(err, source.ErrTooLarge) {
		return nil // The check reports that.
	}
	if err != nil || manifest.LooksLikeManifest(data) {
		return err
	}
	return fmt.Errorf("the old side %s is empty or holds no Kubernetes object: did the command that made it fail?\n"+
		"for a side without CRDs, give %s or an empty folder", typed, os.DevNull)
}
