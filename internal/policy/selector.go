package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crdgate/crdgate/internal/finding"
)

// glob is a validated pattern in which * stays within a path segment and ** does not.
type glob string

func (g glob) matches(name string) bool {
	return string(g) == name || doublestar.MatchUnvalidated(string(g), name)
}

// covers reports whether the glob matches a file or one of the folders above it.
func (g glob) covers(file string) bool {
	for name := path.Clean(file); !g.matches(name); name = path.Dir(name) {
		if name == path.Dir(name) {
			return false
		}
	}
	return true
}

// fieldPattern is a field path as findings print it. It is no glob, since [*] and .* are part of such paths.
type fieldPattern string

// subtreeSuffix widens a fieldPattern to everything below the field.
const subtreeSuffix = ".**"

func (p fieldPattern) matches(field string) bool {
	root, subtree := strings.CutSuffix(string(p), subtreeSuffix)
	rest, ok := strings.CutPrefix(strings.TrimPrefix(field, "."), strings.TrimPrefix(root, "."))
	if !ok || !subtree {
		return ok && rest == "" && field != ""
	}
	return root == "" || rest == "" || rest[0] == '.' || rest[0] == '['
}

// selector picks findings. An empty part picks all.
type selector struct {
	rule               string
	crd, version, file glob
	path               fieldPattern
}

func (p *Policy) selects(s selector, f *finding.Finding) bool {
	return (s.rule == "" || s.rule == f.Rule) &&
		(s.crd == "" || s.crd.matches(f.CRD)) &&
		(s.version == "" || s.version.matches(f.Version)) &&
		(s.file == "" || slices.ContainsFunc(p.names(f.At().File), s.file.covers)) &&
		(s.path == "" || s.path.matches(f.Path))
}

// String lists the parts that are set.
func (s selector) String() string {
	return strings.Join(strings.Fields(fmt.Sprintln(s.crd, s.version, s.path, s.rule, s.file)), " ")
}
