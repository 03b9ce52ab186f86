package gate

import (
	"context"
	"fmt"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/gosource"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// traceSources finds the edit to Go source behind each finding, and which of a CRD's copies is best to show.
// Both only say where a finding is, so a file that cannot be read is no reason to withhold the verdict,
// unless the configuration weighs findings by their source.
func (r *run) traceSources(ctx context.Context) error {
	err := r.findSources(ctx)
	switch {
	case err != nil && (ctx.Err() != nil || r.Policy.SelectsBySource()):
		return fmt.Errorf("finding the Go source of the CRDs: %w", err)
	case err != nil:
		r.note("Some findings are shown on the CRD and not on its Go source: %v.", err)
	}
	if err := r.rankCopies(ctx); err != nil {
		r.note("Some findings may be shown on a generated copy of their CRD: %v.", err)
	}
	return nil
}

func (r *run) findSources(ctx context.Context) error {
	var finder *gosource.Finder
	for _, c := range r.comparisonsWith(mayHaveSource) {
		if finder == nil {
			finder = gosource.NewFinder(r.diff)
		}
		for i := range c.findings {
			if f := &c.findings[i]; mayHaveSource(*f) {
				found, err := finder.Find(ctx, f.Origins...)
				if err != nil {
					return err
				}
				rules.SetSource(f, found)
			}
		}
	}
	return nil
}

func mayHaveSource(f finding.Finding) bool {
	return len(f.Origins) > 0 && !f.Preexisting
}

// rankCopies reads nothing unless some cause has places in several files.
func (r *run) rankCopies(ctx context.Context) error {
	firstFile, inSeveralFiles := map[string]string{}, map[string]bool{}
	for _, c := range r.comparisons {
		for _, f := range c.findings {
			if cause := f.Cause(); firstFile[cause] == "" {
				firstFile[cause] = f.At().File
			} else if firstFile[cause] != f.At().File {
				inSeveralFiles[cause] = true
			}
		}
	}
	oldRanker, newRanker := source.NewCopyRanker(r.diff.Old), source.NewCopyRanker(r.diff.New)
	for _, c := range r.comparisonsWith(func(f finding.Finding) bool { return inSeveralFiles[f.Cause()] }) {
		ranker := newRanker
		if c.New == nil {
			ranker = oldRanker
		}
		rank, err := ranker.Rank(ctx, c.Latest().File.Path)
		if err != nil {
			return err
		}
		for i := range c.findings {
			c.findings[i].CopyRank = rank
		}
	}
	return nil
}
