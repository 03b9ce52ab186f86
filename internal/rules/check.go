package rules

import (
	"cmp"
	"errors"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/parallel"
)

// Pair is one CRD before and after a change. Old is nil for a new CRD, and New for one that is gone.
type Pair struct {
	Old, New *manifest.Document
	Relation finding.Relation
	// Remains is the fixture's file for OnlyFixtureLeft, and the partial document's line for MadePartial.
	Remains finding.Location
	// OldProblem is why Old is nil, if the old file could not be read.
	OldProblem *manifest.Problem
	// Webhook says that a conversion webhook is configured outside the document.
	Webhook bool
	// Oldest is the oldest release that the CRD must install on.
	Oldest apiserver.Release
	// DryRun is nil unless the old side is a live cluster.
	DryRun *DryRun
	// ListSafe asks for the changes that are safe too.
	ListSafe bool
	// Conventions asks for the rules of that category too, which find much in most new CRDs.
	Conventions bool
	// Focus, if set, asks only for what Shipped and SinceRelease need to know about the changes at those paths.
	Focus []finding.Path

	// shared is nil for a pair that is checked by itself.
	shared *shared
}

// ID is the part that the IDs of the pair's changes share.
func (p Pair) ID() finding.PairID {
	start := func(doc *manifest.Document) finding.Location {
		if doc == nil {
			return finding.Location{}
		}
		return finding.Location{File: doc.File, Line: locate(doc, nil).Line}
	}
	return finding.PairID{Name: cmp.Or(p.New, p.Old).Name, Old: start(p.Old), New: start(p.New)}
}

// Check returns all that the rules say about a pair. A panic becomes a diagnostic of CheckFailed.
func Check(pair Pair) []finding.Diagnostic {
	return pair.relate(checkContent(pair).Diagnostics)
}

// checkContent gives the same for all pairs of equal documents, but for the files' names.
func checkContent(pair Pair) (report finding.Report) {
	if pair.New == nil {
		return report
	}
	err := parallel.Try(func() error {
		report = runRules(pair)
		if pair.DryRun != nil {
			report.Diagnostics = pair.DryRun.correct(pair, report.Diagnostics)
		} else {
			report.Diagnostics = withUnrenderedParts(pair, report.Diagnostics)
		}
		return nil
	})
	if panicked, ok := errors.AsType[*parallel.Panic](err); ok {
		failed := FailedOnFile(pair.New.File, panicked)
		failed.CRD = pair.New.Name
		return finding.Report{Diagnostics: []finding.Diagnostic{failed}}
	}
	return report
}
