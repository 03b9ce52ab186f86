package gosource

import (
	"context"
	"errors"
	"path"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/crdgate/crdgate/internal/source"
)

var (
	// ignoredPath matches what the go command does not build as part of a repository's packages.
	ignoredPath = regexp.MustCompile(`(^|/)(vendor|testdata|node_modules|[._][^/]*)(/|$)|_test\.go$`)
	// methodsOnly matches the generated files that are large and declare no type of an API.
	methodsOnly = regexp.MustCompile(`(?i)(deep_?copy|generated[._](conversion|defaults|openapi)|openapi_generated|swagger_doc_generated|/generated\.pb)\.go$`)
)

func isGoSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !ignoredPath.MatchString(name) && !methodsOnly.MatchString(name)
}

func isModuleFile(name string) bool {
	return path.Base(name) == "go.mod" && !ignoredPath.MatchString(name)
}

// fileKey is equal for a file that both sides have, which is then read and parsed once.
type fileKey struct{ path, hash string }

// tree is the Go source of one side, read on demand.
type tree struct {
	snapshot *source.Snapshot
	// folders holds the Go files of each folder, and moduleFiles each folder's go.mod.
	folders     map[string][]*source.File
	moduleFiles map[string]*source.File
	// changedFolders and parsed are shared with the other side.
	changedFolders map[string]bool
	parsed         map[fileKey]*goFile

	packages map[string]*goPackage
	modules  map[string]*module
	kinds    map[groupVersionKind][]*step
}

func newTree(snapshot *source.Snapshot, changedFolders map[string]bool, parsed map[fileKey]*goFile) *tree {
	t := &tree{
		snapshot: snapshot, changedFolders: changedFolders, parsed: parsed,
		folders: map[string][]*source.File{}, moduleFiles: map[string]*source.File{},
		packages: map[string]*goPackage{}, modules: map[string]*module{}, kinds: map[groupVersionKind][]*step{},
	}
	for _, file := range snapshot.Below(".") {
		switch folder := path.Dir(file.Path); {
		case file.Kind != source.Regular:
		case isGoSource(file.Path):
			t.folders[folder] = append(t.folders[folder], file)
		case isModuleFile(file.Path):
			t.moduleFiles[folder] = file
		}
	}
	return t
}

// parse returns the given files parsed, and fetches those that are missing in one go.
func (t *tree) parse(ctx context.Context, files []*source.File) ([]*goFile, error) {
	var missing []*source.File
	for _, file := range files {
		if t.parsed[fileKey{file.Path, file.Hash()}] == nil {
			missing = append(missing, file)
		}
	}
	if err := t.snapshot.Prefetch(ctx, missing); err != nil {
		return nil, err
	}
	for _, file := range missing {
		content, err := file.Read(ctx)
		if err != nil && !errors.Is(err, source.ErrTooLarge) {
			return nil, err
		}
		t.parsed[fileKey{file.Path, file.Hash()}] = parseFile(file.Path, string(content))
	}
	parsed := make([]*goFile, len(files))
	for i, file := range files {
		parsed[i] = t.parsed[fileKey{file.Path, file.Hash()}]
	}
	return parsed, nil
}

// loadPackage returns the package in a folder, which is empty if the folder has no Go files.
func (t *tree) loadPackage(ctx context.Context, folder string) (*goPackage, error) {
	if t.packages[folder] == nil {
		files, err := t.parse(ctx, t.folders[folder])
		if err != nil {
			return nil, err
		}
		t.packages[folder] = newPackage(folder, files)
	}
	// A type that seems to be gone may be in the file that did not parse.
	if t.packages[folder].isBroken {
		return nil, errUnknown
	}
	return t.packages[folder], nil
}

// loadModule returns the module whose go.mod is in a folder, or nil if there is none.
func (t *tree) loadModule(ctx context.Context, folder string) (*module, error) {
	file := t.moduleFiles[folder]
	if file == nil {
		return nil, nil
	}
	if t.modules[folder] == nil {
		content, err := file.Read(ctx)
		if err != nil {
			return nil, err
		}
		parsed, err := modfile.Parse(file.Path, content, nil)
		if err != nil || parsed.Module == nil {
			return nil, errUnknown
		}
		t.modules[folder] = &module{File: parsed, folder: folder, lines: splitLines(file.Path, string(content))}
	}
	return t.modules[folder], nil
}
