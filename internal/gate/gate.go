// Package gate runs the stages of a check, and gives the verdict. Every command that checks runs the same ones.
package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/build/cluster"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/objects"
	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/parallel"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/source"
)

// Options say what to check.
type Options struct {
	// Old is nil when there is no old side.
	Old, New source.Tree
	// OldNaming and NewNaming give each side's files their names in the result.
	OldNaming, NewNaming source.Naming
	// Cluster, if set, takes the place of the old side, and its stored objects that of the user's files.
	Cluster *cluster.Cluster
	// ShowValues lets findings quote the values of stored objects.
	ShowValues bool
	// Versions, if set, compares one version of the old side with another of the new side.
	Versions Versions

	// Policy is the default one if nil.
	Policy *policy.Policy
	// Paths limits the check to these files, folders and globs of the trees.
	Paths []string
	// DefaultExcludes leaves out testdata, vendor and node_modules folders, unless Paths names them.
	DefaultExcludes bool
	// Tags is where the last release is looked for, once there is a break. It is nil if the trees have no history.
	Tags source.Tags
	// FindObjects says where the policy's objects are. If it is nil, the command has no use for them.
	FindObjects objects.Finder
	// ListChanges fills in the result's Changes, and ListSafe its Safe.
	ListChanges, ListSafe bool
	// UnfoldChanges adds the fields within each new object to the Changes.
	UnfoldChanges bool
	// Builds, if set, is shared with the checks of other commits.
	Builds inventory.Builds
	// Progress is told how many of the changed files are done, one call at a time.
	Progress func(done, total int)
}

// check is the input of one Run.
type check struct {
	Options
	diff     *source.Diff
	old, new *inventory.Inventory
	rules    rules.Cache[[2]inventory.Content]
}

// evidence is what the stages have found out. None of it is weighed yet.
type evidence struct {
	finding.Report
	policy.Facts
	objects    *finding.ObjectCount
	migrations []finding.Migration
}

func (e *evidence) add(more evidence) {
	e.Add(more.Report)
	e.Facts = e.With(more.Facts)
	e.objects, e.migrations = cmp.Or(e.objects, more.objects), append(e.migrations, more.migrations...)
}

// stages follow the comparison of the pairs, in this order. None sees what another has found.
var stages = []func(*check, context.Context, []comparison) (evidence, error){
	(*check).findNameConflicts,
	(*check).compareCopies,
	(*check).findUnreleased,
	(*check).findSources,
	(*check).surveyObjects,
}

// Run checks what changed between the two sides and gives the verdict. An error
// means that it could not do so, as when a file cannot be fetched.
func Run(ctx context.Context, options Options) (*finding.Result, error) {
	if options.Policy == nil {
		options.Policy = &policy.Policy{}
	}
	c := &check{Options: options}
	var matched pairing.Matched[compared]
	var found evidence
	err := parallel.Try(func() (err error) {
		if found.Report, err = c.openInventories(ctx); err != nil {
			return err
		}
		if matched, err = c.compareAll(ctx); err != nil {
			return err
		}
		for _, stage := range stages {
			more, err := stage(c, ctx, matched.Pairs)
			if err != nil {
				return err
			}
			found.add(more)
		}
		found.Notes = append(found.Notes, c.new.Caveats()...)
		return nil
	})
	if panicked, ok := errors.AsType[*parallel.Panic](err); ok {
		// What was found so far is still reported, and the crash fails the check.
		found.Diagnose(rules.FailedOnFile(c.Policy.File(), panicked))
	} else if err != nil {
		return nil, err
	}
	return c.conclude(matched, found), nil
}

// conclude weighs the evidence, and puts the result in an order that does not depend on the workers.
func (c *check) conclude(matched pairing.Matched[compared], found evidence) *finding.Result {
	all := matched.Report
	all.Add(found.Report)
	// Several builds of one file count once.
	isNew, isTouched := map[finding.PairID]bool{}, map[finding.PairID]bool{}
	for _, pair := range matched.Pairs {
		all.Add(pair.Value.Report)
		isNew[pair.Value.id] = pair.IsNew() && c.Old != nil
		if !isBystander(pair.Pair) {
			isTouched[pair.Value.id] = true
		}
	}
	found.Facts.Pins, found.Fixtures = all.Pins, c.fixturesAmong(all.Diagnostics)
	found.InV1 = writtenInV1(matched.Pairs)
	result := c.Policy.Weigh(all.Diagnostics, found.Facts)
	result.CRDs, result.TouchedCRDs = len(isNew)+len(matched.Unpaired), len(isTouched)
	for _, counts := range isNew {
		if counts {
			result.NewCRDs++
		}
	}
	result.Objects, result.Migrations = found.objects, found.migrations
	result.Notes = append(result.Notes, slices.Compact(slices.Sorted(slices.Values(all.Notes)))...)
	slices.SortFunc(all.Skipped, func(a, b finding.Skipped) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Reason, b.Reason))
	})
	result.Skipped = append([]finding.Skipped{}, slices.Compact(all.Skipped)...)
	result.Safe = slices.Compact(slices.SortedFunc(slices.Values(all.Safe), finding.CompareSafeChanges))
	if c.ListChanges {
		result.Changes = listChanges(matched.Pairs, c.Policy.Findings(all.Diagnostics, found.Facts))
	}
	return result
}
