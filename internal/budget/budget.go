// Package budget bounds the search for proofs and witnesses, so that no input holds a check for minutes.
//
// It counts steps and not time, so that results repeat. A step takes about a microsecond or two. Only what a search or a
// write takes beyond Free counts, so that any number of easy changes is still decided.
package budget

import "sync/atomic"

// Free is how many steps each search and each write may always take.
const Free = 2000

const (
	// Past tight, a pair does without what only makes a witness nicer. Past perPair, and for all pairs past perRun, only easy searches go on.
	tight   = 1_500_000
	perPair = 4_000_000
	perRun  = 20_000_000
)

// Run is what all pairs of a run have spent. The zero Run is ready for concurrent use.
type Run struct {
	spent atomic.Int64
}

// Pair is the budget for one pair of CRDs. A nil Pair has no limit.
type Pair struct {
	run   *Run
	spent atomic.Int64
}

// NewPair returns a budget that also draws on the run's.
func (r *Run) NewPair() *Pair {
	return &Pair{run: r}
}

// Spend records one search or write.
func (p *Pair) Spend(steps int) {
	if excess := int64(steps - Free); p != nil && excess > 0 {
		p.spent.Add(excess)
		p.run.spent.Add(excess)
	}
}

// IsTight reports whether work that no verdict depends on is to be left out.
func (p *Pair) IsTight() bool {
	return p != nil && (p.spent.Load() > tight || p.IsSpent())
}

// IsSpent reports whether only what is free may still be tried.
func (p *Pair) IsSpent() bool {
	return p != nil && (p.spent.Load() > perPair || p.run.spent.Load() > perRun)
}
