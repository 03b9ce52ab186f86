package gate

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// bytesAtOnce bounds memory on a machine with many processors: checking a text takes about 30 times its size.
const bytesAtOnce = 6 << 20

// job is an item of work that knows how many bytes of text it is about.
type job interface{ size() int64 }

// each works on the jobs in order, as many at once as the processors and
// bytesAtOnce allow, and stops at the first error.
func each[T job](ctx context.Context, jobs []T, work func(context.Context, T) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	room := semaphore.NewWeighted(bytesAtOnce)
	for _, item := range jobs {
		group.Go(func() error {
			size := min(item.size(), bytesAtOnce)
			if err := room.Acquire(groupCtx, size); err != nil {
				return err
			}
			defer room.Release(size)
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
