// Package policy reads .crdgate.yaml and decides what each finding weighs.
package policy

import (
	"path/filepath"
	"slices"

	"github.com/crdgate/crdgate/internal/apiserver"
)

// DefaultFile is where the configuration is looked for.
const DefaultFile = ".crdgate.yaml"

// Source is a configuration file. Its Data is nil if there is no such file.
type Source struct {
	Name string
	Data []byte
}

// Policy is the configuration in force for one run. The zero Policy is the default one.
type Policy struct {
	FailOn FailOn
	// Oldest is the oldest Kubernetes release that the CRDs must install on.
	Oldest apiserver.Release
	// Released is a glob of the tags that are releases, or empty.
	Released string
	// AcceptAllBreaking is the reason for which every breaking finding is accepted, or empty.
	AcceptAllBreaking string
	// IgnoreUnusedEntries is for runs that could not have used them, having no old side.
	IgnoreUnusedEntries bool
	// Aliases gives a file's other names, for runs whose paths do not start where the globs do. It may be nil.
	Aliases func(file string) []string

	include, exclude []glob
	webhooks         []glob
	// overrides apply in order, each to the severity that the one before left.
	overrides []override
	// entries are the accept entries that count, and spent those that the base has too.
	entries, spent []entry
	file           string
	edited         bool
	notes          []string
}

// Single returns the policy of a run without a base, in which every accept entry counts.
func Single(source Source) (*Policy, error) {
	policy, err := parse(source)
	if err != nil {
		return nil, err
	}
	return policy, nil
}

// Includes reports whether the file at a slash-separated path is to be checked.
// The include list does not reach a file outside the repository, such as a pipe.
func (p *Policy) Includes(path string) bool {
	names := p.names(path)
	covers := func(g glob) bool { return slices.ContainsFunc(names, g.covers) }
	included := len(p.include) == 0 || slices.ContainsFunc(p.include, covers) || !slices.ContainsFunc(names, filepath.IsLocal)
	return included && !slices.ContainsFunc(p.exclude, covers)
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

func (p *Policy) names(file string) []string {
	if p.Aliases == nil {
		return []string{file}
	}
	return append(p.Aliases(file), file)
}

// HasWebhook reports whether the configuration says that a CRD is installed with a conversion webhook.
func (p *Policy) HasWebhook(crdName string) bool {
	return slices.ContainsFunc(p.webhooks, func(g glob) bool { return g.matches(crdName) })
}
