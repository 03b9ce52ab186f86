package gate

import (
	"errors"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/rules"
)

// checker runs the rules once for all copies of the same two files, and turns a panic into a finding.
type checker struct {
	check func(rules.Pair) []finding.Finding
	// results holds a func() []finding.Finding for each checkKey.
	results sync.Map
}

// checkKey is equal for pairs whose findings differ only in the files' names.
type checkKey struct {
	old, new   contentKey
	webhook    bool
	oldProblem *manifest.Problem
}

type contentKey struct {
	hash  string
	index int
}

func contentOf(c *pairing.Copy) contentKey {
	if c == nil {
		return contentKey{}
	}
	return contentKey{hash: c.File.Hash(), index: c.Index}
}

func (c *checker) findings(copies pairing.Pair, pair rules.Pair) []finding.Finding {
	key := checkKey{old: contentOf(copies.Old), new: contentOf(copies.New), webhook: pair.Webhook, oldProblem: pair.OldProblem}
	once, _ := c.results.LoadOrStore(key, sync.OnceValue(func() []finding.Finding { return c.checkSafely(pair) }))
	return copiedTo(pair, once.(func() []finding.Finding)())
}

func (c *checker) checkSafely(pair rules.Pair) (findings []finding.Finding) {
	err := parallel.Try(func() error {
		findings = c.check(pair)
		return nil
	})
	if panicked, ok := errors.AsType[*parallel.Panic](err); ok {
		return []finding.Finding{rules.FailedOnPair(pair, panicked)}
	}
	return findings
}

// copiedTo returns the findings of an identical pair as those of the given one.
func copiedTo(pair rules.Pair, findings []finding.Finding) []finding.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		f := &findings[i]
		if f.Old.File != "" {
			f.Old.File = pair.Old.File
		}
		if f.New.File != "" {
			f.New.File = pair.New.File
		}
	}
	return findings
}
