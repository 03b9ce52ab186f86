package gate

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// each works on the items in order, as many at once as there are processors, and stops at the first error.
func each[T any](ctx context.Context, items []T, work func(context.Context, T) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		group.Go(func() error {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			return work(groupCtx, item)
		})
	}
	return group.Wait()
}

// both runs two jobs at once. Of two errors it returns the first job's, so that runs repeat.
func both(first, second func() error) error {
	var group errgroup.Group
	group.Go(second)
	firstErr := first()
	if secondErr := group.Wait(); firstErr == nil {
		return secondErr
	}
	return firstErr
}
