package pairing

import (
	"context"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/source"
)

// MatchAll pairs the CRDs that both sides have in the files in scope, changed or not. It also returns what it could not read.
func MatchAll(ctx context.Context, diff *source.Diff) (pairs []Pair, unreadable []Unreadable, err error) {
	var sides [2][]*Copy
	for i, side := range []*source.Snapshot{diff.Old, diff.New} {
		copies, problems, err := readCopies(ctx, side, diff.Admitted(side), func([]byte) bool { return true })
		if err != nil {
			return nil, nil, err
		}
		sides[i], unreadable = copies, append(unreadable, problems...)
	}
	pairs, _, _ = pairUp(sides[0], sides[1])
	return pairs, unreadable, nil
}

// readCopies returns, in order, the CRDs of those files whose content is worth parsing.
func readCopies(ctx context.Context, side *source.Snapshot, files []*source.File, isWorthIt func([]byte) bool) (copies []*Copy, unreadable []Unreadable, err error) {
	if err := side.Prefetch(ctx, files); err != nil {
		return nil, nil, err
	}
	var mutex sync.Mutex
	err = parallel.Each(ctx, files, func(ctx context.Context, f *source.File) error {
		parsed, err := parseSafely(ctx, f, isWorthIt)
		if err != nil {
			return err
		}
		found := copiesIn(f, parsed)
		mutex.Lock()
		defer mutex.Unlock()
		copies = append(copies, found...)
		for _, problem := range parsed.Problems {
			unreadable = append(unreadable, Unreadable{File: f.Name(), Problem: problem})
		}
		return nil
	})
	slices.SortFunc(copies, compareCopies)
	return copies, unreadable, err
}
