package gate

import (
	"context"
	"path"

	"github.com/crdgate/crdgate/internal/source"
)

// openTrees lists both sides. It reads no file.
func (r *run) openTrees(ctx context.Context) (err error) {
	scope := source.Scope{Filter: r.Policy, DefaultExcludes: r.DefaultExcludes}
	for _, given := range r.Paths {
		scope.Paths = append(scope.Paths, path.Clean(given))
	}
	r.diff, err = source.OpenDiff(ctx, source.Side{Tree: r.Old, Naming: r.OldNaming}, source.Side{Tree: r.New, Naming: r.NewNaming}, scope)
	return err
}
