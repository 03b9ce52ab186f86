package gosource

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/source"
)

// module is a go.mod of the repository.
type module struct {
	*modfile.File
	folder string
	lines  lines
}

// dependency is the version that a go.mod gives to another module.
type dependency struct {
	path, version string
	// at is the line that decides the version: a replace directive if there is one, and else the requirement.
	at         finding.Location
	isReplaced bool
}

// below returns the part of an import path that follows a module's path, if it is in that module.
func below(modulePath, importPath string) (rest string, ok bool) {
	return strings.CutPrefix(importPath+"/", modulePath+"/")
}

// dependencyFor returns the required module that provides a package, or nil.
func (m *module) dependencyFor(importPath string) (found *dependency) {
	for _, require := range m.Require {
		if _, ok := below(require.Mod.Path, importPath); ok && (found == nil || len(require.Mod.Path) > len(found.path)) {
			found = &dependency{path: require.Mod.Path, version: require.Mod.Version, at: m.lines.at(require.Syntax.Start.Line)}
		}
	}
	for _, replace := range m.Replace {
		if found != nil && replace.Old.Path == found.path && (replace.Old.Version == "" || replace.Old.Version == found.version) {
			version := strings.TrimPrefix(replace.New.String(), found.path+"@")
			return &dependency{path: found.path, version: version, at: m.lines.at(replace.Syntax.Start.Line), isReplaced: true}
		}
	}
	return found
}

// withoutMajorVersion returns an import path that stays the same when its module gets a new major version.
func (d *dependency) withoutMajorVersion(importPath string) string {
	prefix, _, _ := gomodule.SplitPathVersion(d.path)
	rest, _ := below(d.path, importPath)
	return path.Join(prefix, rest)
}

// enclosingModules returns the modules in and above a folder, the nearest first.
func (t *tree) enclosingModules(ctx context.Context, folder string) (modules []*module, _ error) {
	for ; ; folder = path.Dir(folder) {
		m, err := t.loadModule(ctx, folder)
		if err != nil {
			return nil, err
		}
		if m != nil {
			modules = append(modules, m)
		}
		if folder == path.Dir(folder) {
			return modules, nil
		}
	}
}

// packageFolder returns the folder of the package that an import in the folder from names, or "" if it is not in the repository.
func (t *tree) packageFolder(ctx context.Context, from, importPath string) (string, error) {
	modules, err := t.enclosingModules(ctx, from)
	if err != nil || len(modules) == 0 {
		return "", err
	}
	if folder := t.folderIn(modules, importPath); folder != "" {
		return folder, nil
	}
	// A workspace joins modules with no directive in go.mod. Only a module under the same owner's name can be such a neighbour.
	if _, sameOwner := below(ownerOf(modules[0].Module.Mod.Path), importPath); !sameOwner {
		return "", nil
	}
	if modules, err = t.modulesThatMayHold(ctx, importPath); err != nil {
		return "", err
	}
	return t.folderIn(modules, importPath), nil
}

// ownerOf returns the start of a module's path, such as github.com/example or example.com.
func ownerOf(modulePath string) string {
	names := strings.Split(modulePath, "/")
	return path.Join(names[:min(max(len(names)-1, 1), 2)]...)
}

// modulesThatMayHold returns the modules that have a package at some tail of an import path.
func (t *tree) modulesThatMayHold(ctx context.Context, importPath string) (modules []*module, _ error) {
	names := strings.Split(importPath, "/")
	var files []*source.File
	for _, folder := range slices.Sorted(maps.Keys(t.moduleFiles)) {
		for i := range names {
			if candidate := path.Join(folder, path.Join(names[i+1:]...)); t.folders[candidate] != nil && path.Base(candidate) == path.Base(importPath) {
				files = append(files, t.moduleFiles[folder])
				break
			}
		}
	}
	if err := t.snapshot.Prefetch(ctx, files); err != nil {
		return nil, err
	}
	for _, file := range files {
		m, err := t.loadModule(ctx, path.Dir(file.Path))
		if err != nil {
			return nil, err
		}
		modules = append(modules, m)
	}
	return modules, nil
}

// folderIn looks for a package in the given modules, and in the folders that their replace directives name.
func (t *tree) folderIn(modules []*module, importPath string) string {
	var folders []string
	add := func(modulePath, moduleFolder string) {
		if rest, ok := below(modulePath, importPath); ok && t.folders[path.Join(moduleFolder, rest)] != nil {
			folders = append(folders, path.Join(moduleFolder, rest))
		}
	}
	for _, m := range modules {
		for _, replace := range m.Replace {
			if modfile.IsDirectoryPath(replace.New.Path) {
				add(replace.Old.Path, path.Join(m.folder, replace.New.Path))
			}
		}
		add(m.Module.Mod.Path, m.folder)
	}
	if folders == nil {
		return ""
	}
	return folders[0]
}
