package kustomize

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/crdgate/crdgate/internal/build/sandbox"
	"github.com/crdgate/crdgate/internal/memo"
)

// maxRunsSize bounds the inputs, in bytes, of the builds that are kept. An output is about as large as its input.
const maxRunsSize = 64 << 20

// Runs keeps the last builds by their inputs. Checks that share one must be cancelled together, as one may wait for another's build.
type Runs = memo.Recent[[sha256.Size]byte, finishedRun]

// NewRuns returns one that has no build yet.
func NewRuns() *Runs {
	return memo.NewRecent[[sha256.Size]byte, finishedRun](maxRunsSize)
}

type finishedRun struct {
	output Output
	err    error
}

// runOnce shares a build between the two sides, the last release and the search for objects.
func (b *Builder) runOnce(ctx context.Context, input Input) (Output, error) {
	digest, size := sha256.New(), 0
	fmt.Fprintf(digest, "%q", input.Root)
	for _, name := range slices.Sorted(maps.Keys(input.Files)) {
		fmt.Fprintf(digest, "%q%x", name, sha256.Sum256(input.Files[name]))
		size += len(input.Files[name])
	}
	done := b.Runs.Get([sha256.Size]byte(digest.Sum(nil)), size, func() (done finishedRun) {
		done.output, done.err = Run.Run(ctx, input, sandbox.DefaultLimits)
		return done
	})
	return done.output, done.err
}
