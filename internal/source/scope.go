package source

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var defaultExcludes = []string{"testdata", "vendor", "node_modules"}

// Filter is the configuration's include and exclude lists.
type Filter interface {
	// Includes reports whether the file at a path is to be checked.
	Includes(path string) bool
	// IdleIncludes returns the globs of the include list that match none of the files.
	IdleIncludes(files []string) []string
}

// Scope decides which paths count.
type Scope struct {
	Filter Filter
	// Paths limits the check to these files, folders and globs. They are clean, as by path.Clean.
	Paths []string
	// DefaultExcludes leaves out testdata, vendor and node_modules folders, unless Paths names them.
	DefaultExcludes bool
}

// Selects reports whether a change to the file is checked.
func (s Scope) Selects(name string) bool {
	return s.IsAskedFor(name) && s.Admits(name)
}

// Admits reports whether the file's CRDs are real, even if this run is about other paths.
func (s Scope) Admits(name string) bool {
	return s.Filter.Includes(name) && s.excludedFolder(name) == ""
}

// IsAskedFor reports whether Paths covers the file.
func (s Scope) IsAskedFor(name string) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(given string) bool { return Covers(given, name) })
}

// excludedFolder returns the name of the folder for which a file is left out by default, or "".
func (s Scope) excludedFolder(name string) string {
	if !s.DefaultExcludes {
		return ""
	}
	for _, folder := range defaultExcludes {
		isNamed := func(given string) bool { return Covers(given, name) && HasSegment(given, folder) }
		if HasSegment(path.Dir(name), folder) && !slices.ContainsFunc(s.Paths, isNamed) {
			return folder
		}
	}
	return ""
}

// Covers reports whether a path or a glob names the file or a folder above it.
func Covers(given, name string) bool {
	return given == "." || given == name || strings.HasPrefix(name, given+"/") ||
		doublestar.MatchUnvalidated(given, name) || doublestar.MatchUnvalidated(given+"/**", name)
}

// HasSegment reports whether one of a path's parts is the given one.
func HasSegment(name, segment string) bool {
	return strings.Contains("/"+name+"/", "/"+segment+"/")
}
