// Package policy reads .crdgate.yaml and decides what each finding weighs.
package policy

import (
	"bytes"
	"fmt"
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

// FromChange returns the policy for a change: the base's settings, so that the
// change cannot disarm its own check, with the accept entries that the head adds.
// The head's settings serve only when the base has no valid ones.
func FromChange(base, head Source) (*Policy, error) {
	proposed, err := parse(head)
	if err != nil {
		return nil, err
	}
	// Even an invalid base yields its entries, which must not count a second time.
	established, baseErr := parse(base)

	var fresh, spent []entry
	for _, candidate := range proposed.entries {
		if slices.ContainsFunc(established.entries, candidate.equals) {
			spent = append(spent, candidate)
		} else {
			fresh = append(fresh, candidate)
		}
	}
	policy := established
	if base.Data == nil || baseErr != nil {
		policy = proposed
	}
	policy.entries, policy.spent, policy.file = fresh, spent, head.Name
	if note := changeNote(base, head, baseErr == nil); note != "" {
		policy.notes = append(policy.notes, note)
	}
	return policy, nil
}

// changeNote tells reviewers that a change touches the configuration, and which side is in force.
func changeNote(base, head Source, baseValid bool) string {
	switch {
	case base.Data == nil && head.Data == nil:
		return ""
	case base.Data == nil:
		return fmt.Sprintf("This change adds the configuration %s, which is in force already.", head.Name)
	case !baseValid:
		return fmt.Sprintf("This change replaces the configuration %s, and is judged by its own because the base's is invalid.", head.Name)
	case head.Data == nil:
		return fmt.Sprintf("This change deletes the configuration %s, which stays in force until it is merged.", base.Name)
	case sameText(base.Data, head.Data):
		return ""
	}
	return fmt.Sprintf("This change edits the configuration %s. New accept entries count now; other edits once it is merged.", head.Name)
}

// sameText ignores line ends, which git may convert on checkout.
func sameText(a, b []byte) bool {
	carriageReturn := []byte("\r")
	return bytes.Equal(bytes.ReplaceAll(a, carriageReturn, nil), bytes.ReplaceAll(b, carriageReturn, nil))
}

// Includes reports whether the file at a slash-separated path is to be checked.
// The include list does not reach a file outside the repository, such as a pipe.
func (p *Policy) Includes(path string) bool {
	names := p.names(path)
	covers := func(g glob) bool { return slices.ContainsFunc(names, g.covers) }
	included := len(p.include) == 0 || slices.ContainsFunc(p.include, covers) || !slices.ContainsFunc(names, filepath.IsLocal)
	return included && !slices.ContainsFunc(p.exclude, covers)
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
