package action

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/gate"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
)

// checkFolders compares the inputs old and new. The commits, if there are any, may hold the user's objects.
func (j *job) checkFolders(ctx context.Context, settings *policy.Policy, trees commits) (*finding.Result, error) {
	old, oldName, err := j.openFolder("old", j.inputs.old)
	if err != nil {
		return nil, err
	}
	rendered, newName, err := j.openFolder("new", j.inputs.new)
	if err != nil {
		return nil, err
	}
	if err := j.checkPaths(ctx, j.folderFinders()...); err != nil {
		return nil, err
	}
	if settings.Released != "" {
		j.note("The setting released does not apply to rendered folders, so no break is softened.")
	}
	j.log("Comparing %s with %s.", newName, oldName)
	return gate.Run(ctx, gate.Options{
		Old: old, New: rendered, OldNaming: source.InFolder(oldName), NewNaming: source.InFolder(newName),
		Policy: settings, Paths: j.inputs.paths, ListChanges: true, FindObjects: j.findObjects(trees),
	})
}

func (j *job) folderFinders() []source.Finder {
	return []source.Finder{source.OnDisk(j.locate(j.inputs.old)), source.OnDisk(j.locate(j.inputs.new))}
}

// checkFoldersAlone is for an event without a base. As with `crdgate diff`, the
// configuration is the workspace's and all of its accept entries count.
func (j *job) checkFoldersAlone(ctx context.Context) (*finding.Result, error) {
	settings, err := j.configure(policy.Load(j.inputs.config, policy.FromDisk(j.locate("."))))
	if err == nil {
		err = settings.CheckInclude(source.OnAnySide(ctx, j.folderFinders()...))
	}
	if err != nil {
		return nil, err
	}
	return j.checkFolders(ctx, settings, commits{})
}

// openFolder returns an input's folder, and its name in the report.
func (j *job) openFolder(input, given string) (source.Tree, string, error) {
	location := j.locate(given)
	if info, err := os.Stat(location); err != nil || !info.IsDir() {
		return nil, "", fmt.Errorf("input %s: %s is not a folder in the workspace", input, given)
	}
	if name, inside := j.inWorkspace(location); inside {
		given = name
	}
	return source.Folder(location), filepath.ToSlash(given), nil
}

// locate resolves an input's path. The runner turns one that starts with the workspace into an absolute path here.
func (j *job) locate(given string) string {
	if filepath.IsAbs(given) {
		return given
	}
	return filepath.Join(j.getenv("GITHUB_WORKSPACE"), given)
}

func (j *job) inWorkspace(location string) (name string, inside bool) {
	name, err := filepath.Rel(j.locate("."), location)
	return name, err == nil && filepath.IsLocal(name)
}
