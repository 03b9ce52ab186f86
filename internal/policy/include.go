package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/source"
)

// Includes reports whether the file at a slash-separated path is to be checked.
// The include list does not reach a file outside the repository, such as a pipe.
func (p *Policy) Includes(path string) bool {
	if len(p.include)+len(p.exclude) == 0 {
		return true
	}
	names := p.names(path)
	covers := func(g glob) bool { return slices.ContainsFunc(names, g.covers) }
	included := len(p.include) == 0 || slices.ContainsFunc(p.include, covers) || !slices.ContainsFunc(names, filepath.IsLocal)
	return included && !p.Excludes(path)
}

// IncludesBelow reports whether files below a folder may be checked.
func (p *Policy) IncludesBelow(folder string) bool {
	leadsBelow := func(g glob) bool {
		return strings.HasPrefix(string(g), folder+"/") || strings.HasPrefix(string(g), "**")
	}
	return p.Includes(folder) || !p.Excludes(folder) && slices.ContainsFunc(p.include, leadsBelow)
}

// IncludeNamesFile reports whether the include list names the file itself, and not only a folder above it.
func (p *Policy) IncludeNamesFile(path string) bool {
	return len(p.include) > 0 && slices.ContainsFunc(p.names(path), func(name string) bool {
		return slices.ContainsFunc(p.include, func(g glob) bool { return source.NamesFile(string(g), name) })
	})
}

// IncludeNamesFolder reports whether a glob of the include list covers the file and spells out the given folder's name.
func (p *Policy) IncludeNamesFolder(path, folder string) bool {
	return slices.ContainsFunc(p.include, func(g glob) bool {
		return source.SpellsOut(string(g), folder) && slices.ContainsFunc(p.names(path), g.covers)
	})
}

// IdleIncludes returns the globs of the include list that match none of the files.
func (p *Policy) IdleIncludes(files []string) (idle []string) {
	for _, g := range p.include {
		if !slices.ContainsFunc(files, func(file string) bool { return slices.ContainsFunc(p.names(file), g.covers) }) {
			idle = append(idle, string(g))
		}
	}
	return idle
}

// Exists reports whether a path or a glob matches any of the files that a run can see.
type Exists func(glob string) (bool, error)

// CheckInclude refuses an include list that matches no file, since a typo there would switch the whole check off.
func (p *Policy) CheckInclude(exists Exists) error {
	fault, err := p.includeFault(exists)
	if err != nil {
		return err
	}
	return fault
}

func (p *Policy) includeFault(exists Exists) (fault, err error) {
	if len(p.include) == 0 {
		return nil, nil
	}
	var globs []string
	for _, g := range p.include {
		if found, err := exists(string(g)); found || err != nil {
			return nil, err
		}
		globs = append(globs, string(g))
	}
	return fmt.Errorf("%s:%d: include matches no file, so nothing would be checked: %s", p.file, p.includeLine, strings.Join(globs, ", ")), nil
}

func (p *Policy) names(file string) []string {
	if p.Aliases == nil {
		return []string{file}
	}
	return append(p.Aliases(file), file)
}

// Excludes reports whether the exclude list covers a file. The include list is about CRDs, and does not reach objects.
func (p *Policy) Excludes(path string) bool {
	return slices.ContainsFunc(p.exclude, func(g glob) bool { return slices.ContainsFunc(p.names(path), g.covers) })
}
