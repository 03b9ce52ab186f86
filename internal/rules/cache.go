package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/memo"
)

// Cache checks equal pairs once. Content is the caller's key for the two documents. The zero Cache is ready for concurrent use.
type Cache[Content comparable] struct {
	// checks holds a func() finding.Report for each cacheKey.
	checks sync.Map
	shared shared
}

type cacheKey[Content comparable] struct {
	content                        Content
	oldProblem                     *manifest.Problem
	webhook, listSafe, conventions bool
	oldest                         apiserver.Release
	dryRun                         *DryRun
	focus                          string
}

// KeepCRDs lets the cache hold on to the last CRDs, up to a size of their text, so that their copies are decoded and judged once.
// It must be called before Check.
func (c *Cache[Content]) KeepCRDs(size int) {
	c.shared.loads, c.shared.judgements = memo.NewRecent[loadKey, loaded](size), memo.NewRecent[judgementKey, compat.Judgement](size)
}

// Check returns the diagnostics that the function Check would, and the safe changes if the pair asks for them.
// content must be equal only for pairs whose documents have the same text at the same lines.
func (c *Cache[Content]) Check(content Content, pair Pair) finding.Report {
	key := cacheKey[Content]{content, pair.OldProblem, pair.Webhook, pair.ListSafe, pair.Conventions, pair.Oldest, pair.DryRun, fmt.Sprintf("%q", pair.Focus)}
	pair.shared = &c.shared
	once, _ := c.checks.LoadOrStore(key, sync.OnceValue(func() finding.Report { return checkContent(pair) }))
	shared := once.(func() finding.Report)()
	report := finding.Report{Diagnostics: pair.relate(shared.Diagnostics), Safe: slices.Clone(shared.Safe)}
	for i := range report.Safe {
		report.Safe[i].File = pair.New.File
	}
	return report
}
