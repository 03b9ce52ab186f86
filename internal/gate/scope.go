package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crdgate/crdgate/internal/policy"
)

var defaultExcludes = []string{"testdata", "vendor", "node_modules"}

// scope decides which paths count.
type scope struct {
	policy   *policy.Policy
	paths    []string
	excludes []string
}

func newScope(options Options) scope {
	s := scope{policy: options.Policy}
	for _, given := range options.Paths {
		s.paths = append(s.paths, path.Clean(given))
	}
	if options.DefaultExcludes {
		s.excludes = defaultExcludes
	}
	return s
}

// selects reports whether a change to the file is checked.
func (s scope) selects(name string) bool {
	return s.isAskedFor(name) && s.admits(name)
}

// admits reports whether the file's CRDs are real, even if this run is about other paths.
func (s scope) admits(name string) bool {
	return s.policy.Includes(name) && s.excludedFolder(name) == ""
}

func (s scope) isAskedFor(name string) bool {
	return len(s.paths) == 0 || slices.ContainsFunc(s.paths, func(given string) bool { return covers(given, name) })
}

// excludedFolder returns the name of the folder for which a file is left out by default, or "".
func (s scope) excludedFolder(name string) string {
	for _, folder := range s.excludes {
		isNamed := func(given string) bool { return covers(given, name) && hasSegment(given, folder) }
		if hasSegment(path.Dir(name), folder) && !slices.ContainsFunc(s.paths, isNamed) {
			return folder
		}
	}
	return ""
}

// covers reports whether a path or a glob names the file or a folder above it.
func covers(given, name string) bool {
	return given == "." || given == name || strings.HasPrefix(name, given+"/") ||
		doublestar.MatchUnvalidated(given, name) || doublestar.MatchUnvalidated(given+"/**", name)
}

func hasSegment(name, segment string) bool {
	return strings.Contains("/"+name+"/", "/"+segment+"/")
}
