package kustomize

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/crdgate/crdgate/internal/build/sandbox"
	"github.com/crdgate/crdgate/internal/memo"
	"github.com/crdgate/crdgate/internal/parallel"
)

// maxRunsSize bounds the inputs, in bytes, of the builds that are kept. An output is about as large as its input.
const maxRunsSize = 64 << 20

// Runs keeps the last builds by their inputs. Checks that share one must be cancelled together, as one may wait for another's build.
type Runs struct {
	builds *memo.Recent[[sha256.Size]byte, finishedRun]
	// parts holds the JSON for each stub, most of which all sides and overlays have.
	parts *memo.Recent[string, []byte]
}

// NewRuns returns one that has no build yet. The zero Runs keeps none.
func NewRuns() Runs {
	return Runs{memo.NewRecent[[sha256.Size]byte, finishedRun](maxRunsSize), memo.NewRecent[string, []byte](maxRunsSize)}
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
	done := b.Runs.builds.Get([sha256.Size]byte(digest.Sum(nil)), size, func() (done finishedRun) {
		done.output, done.err = b.Runs.run(ctx, input)
		return done
	})
	return done.output, done.err
}

// run builds with stubs if that works, and else with the whole files.
func (r Runs) run(ctx context.Context, input Input) (output Output, _ error) {
	if stubbed, taken := input.withStubs(); len(taken) > 0 {
		var parts map[string][]byte
		err := parallel.Both(func() (err error) {
			output, err = Run.Run(ctx, stubbed, sandbox.DefaultLimits)
			return err
		}, func() error {
			parts = r.partsOf(taken)
			return nil
		})
		if err != nil || restore(output, parts) {
			return output, err
		}
	}
	return Run.Run(ctx, input, sandbox.DefaultLimits)
}

func (r Runs) partsOf(taken stubs) map[string][]byte {
	parts := map[string][]byte{}
	for stub, part := range taken {
		parts[stub] = r.parts.Get(stub, len(part), func() []byte { return asJSON(part) })
	}
	return parts
}
