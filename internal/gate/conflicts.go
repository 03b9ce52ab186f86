package gate

import (
	"context"

	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/rules"
)

// findNameConflicts reports the new names that another CRD of the same group has.
func (r *run) findNameConflicts(ctx context.Context) error {
	pairs := make([]pairing.Pair, len(r.comparisons))
	for i, c := range r.comparisons {
		pairs[i] = c.Pair
	}
	conflicts, err := pairing.Conflicts(ctx, r.diff, pairs)
	if err != nil {
		return err
	}
	pairs = pairs[:0]
	for _, conflict := range conflicts {
		pairs = append(pairs, pairing.Pair{New: conflict.Copy})
	}
	return pairing.Reread(ctx, pairs, func(at int, documents pairing.Documents) {
		conflict := conflicts[at]
		found := rules.NameConflict(documents.New, conflict.Name.Key, conflict.Name.Value, conflict.Other.Name, conflict.Other.File.Name())
		r.record(func() { r.result.Findings = append(r.result.Findings, found) })
	})
}
