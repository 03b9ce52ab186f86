package policy

import (
	"fmt"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Breaks says which breaks keep their severity. The zero Breaks leaves that to the command.
type Breaks string

// The choices.
const (
	AllBreaks Breaks = "all"
	// UsedBreaks makes a notice of each break that hurts none of the user's objects.
	UsedBreaks Breaks = "used"
)

// BreaksNames lists the choices.
func BreaksNames() []string {
	return []string{string(AllBreaks), string(UsedBreaks)}
}

// ParseBreaks reads one of BreaksNames.
func ParseBreaks(text string) (Breaks, error) {
	if !slices.Contains(BreaksNames(), text) {
		return "", fmt.Errorf("%q is neither %s nor %s", text, AllBreaks, UsedBreaks)
	}
	return Breaks(text), nil
}

// Excludes reports whether the exclude list covers a file. The include list is about CRDs, and does not reach objects.
func (p *Policy) Excludes(path string) bool {
	return slices.ContainsFunc(p.exclude, func(g glob) bool { return slices.ContainsFunc(p.names(path), g.covers) })
}

// objectGlob keeps a pull request's configuration from naming files outside the repository.
func (r *reader) objectGlob(node *yaml.Node) string {
	pattern := string(r.fileGlob(node))
	if !filepath.IsLocal(pattern) {
		r.fault(node, "%q is not a path within the repository", pattern)
	}
	return pattern
}
