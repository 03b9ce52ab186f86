package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/rules"
)

func (r *run) checkChangedFiles(ctx context.Context) error {
	changes, err := r.changesToCheck(ctx)
	if err != nil {
		return err
	}
	if err := r.announce(ctx, changes); err != nil {
		return err
	}
	checkAll := func(batch []change, mayHaveMoved func(name string) bool) error {
		return each(ctx, batch, func(ctx context.Context, c change) error {
			defer r.advance(len(changes))
			return r.checkFile(ctx, c, mayHaveMoved)
		})
	}

	// Added files come last, when it is known which CRDs left their files. Any other is new, and is checked at once.
	isAdded := func(c change) bool { return c.old == nil }
	if err := checkAll(slices.DeleteFunc(slices.Clone(changes), isAdded), func(string) bool { return true }); err != nil {
		return err
	}
	departed := map[string]bool{}
	for _, d := range r.departures {
		departed[d.name] = true
	}
	added := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !isAdded(c) })
	// With Paths, a CRD may also have come from a file that was not read.
	return checkAll(added, func(name string) bool { return departed[name] || len(r.Paths) > 0 })
}

func (r *run) advance(total int) {
	r.record(func() {
		if r.filesDone++; r.Progress != nil {
			r.Progress(r.filesDone, total)
		}
	})
}

// parsedChange is a change with what each side holds.
type parsedChange struct {
	change
	before, after *manifest.File
}

func (c change) parse(ctx context.Context) (parsedChange, error) {
	parsed := parsedChange{change: c}
	var parser manifest.Parser
	err := both(func() (err error) {
		defer catch(&err)
		parsed.before, err = c.old.parse(ctx, &parser)
		return err
	}, func() (err error) {
		defer catch(&err)
		parsed.after, err = c.new.parse(ctx, &parser)
		return err
	})
	return parsed, err
}

// checkFile checks the CRDs that are on both sides of a changed path, and indexes the others.
func (r *run) checkFile(ctx context.Context, c change, mayHaveMoved func(name string) bool) error {
	parsed, err := c.parse(ctx)
	if failure, ok := asFailure(err, c.path); ok {
		r.record(func() { r.result.Findings = append(r.result.Findings, failure) })
		return nil
	}
	if err != nil {
		return err
	}

	pairs, gone, come := pairWithinFile(placesIn(c.old, parsed.before), placesIn(c.new, parsed.after))
	var comparisons []*comparison
	var arrivals []*place
	for _, p := range pairs {
		// A bundle changes with any of its CRDs, and the untouched ones are not this change's concern.
		if len(parsed.after.Documents) == 1 || p.old.digest != p.new.digest {
			comparisons = append(comparisons, &comparison{pair: p})
		}
	}
	untouched := len(pairs) - len(comparisons)
	for _, p := range come {
		switch {
		case parsed.isMended():
			comparisons = append(comparisons, &comparison{pair: pair{new: p}, oldProblem: &parsed.before.Problems[0]})
		case mayHaveMoved(p.name):
			arrivals = append(arrivals, p)
		default:
			comparisons = append(comparisons, &comparison{pair: pair{new: p}})
		}
	}

	r.record(func() {
		r.result.CRDs += untouched
		r.comparisons = append(r.comparisons, comparisons...)
		r.arrivals = append(r.arrivals, arrivals...)
		r.departures = append(r.departures, parsed.departures(gone)...)
		r.result.Findings = append(r.result.Findings, parsed.unreadable(len(gone) > 0)...)
		if reason := parsed.skipReason(); reason != "" {
			r.skip(c.new.Path, reason)
		}
	})
	return each(ctx, comparisons, func(_ context.Context, c *comparison) error {
		r.compare(c, c.old.documentIn(parsed.before), c.new.documentIn(parsed.after))
		return nil
	})
}

// isMended reports whether the change makes a part of the file readable.
func (c parsedChange) isMended() bool {
	return len(c.before.Problems) > len(c.after.Problems)
}

func (c parsedChange) departures(gone []*place) []departure {
	departures := make([]departure, len(gone))
	for i, p := range gone {
		departures[i] = departure{place: p, obscured: len(c.after.Problems) > 0}
		isRemnant := func(partial manifest.Partial) bool { return partial.Name == p.name }
		if at := slices.IndexFunc(c.after.Partials, isRemnant); at >= 0 && !slices.ContainsFunc(c.before.Partials, isRemnant) {
			remnant := c.after.Partials[at]
			found := rules.CRDMadePartial.Finding(c.new.Path, remnant.Line, "the CRD is no longer whole: it needs spec.names and spec.versions")
			found.CRD, found.Source = p.name, remnant.Source
			departures[i].madePartial = &found
		}
	}
	return departures
}

// unreadable reports the parts of the file that cannot be read.
func (c parsedChange) unreadable(lostCRDs bool) []finding.Finding {
	if c.isMended() && len(c.after.Documents) == 0 && len(c.after.Problems) == 0 {
		problem := c.before.Problems[0]
		found := rules.OldSideUnreadable.Finding(c.old.Path, problem.Line, "a CRD may be deleted, but the old file cannot be read: "+problem.Message)
		found.OnOldSide, found.Source = true, problem.Source
		return []finding.Finding{found}
	}
	var findings []finding.Finding
	for _, problem := range c.after.Problems {
		found := rules.FileUnreadable.Finding(c.new.Path, problem.Line, problem.Message)
		found.Source = problem.Source
		if !lostCRDs && len(c.before.Problems) >= len(c.after.Problems) {
			found.Preexisting, found.Severity = true, finding.Warning
		}
		findings = append(findings, found)
	}
	return findings
}

// skipReason says why something in the file that looks like a CRD is not checked, or is "".
func (c parsedChange) skipReason() string {
	switch {
	case len(c.after.Partials) > 0 && len(c.after.Documents) > 0:
		return fmt.Sprintf("line %d only: %s", c.after.Partials[0].Line, c.after.Partials[0].Reason)
	case len(c.after.Partials) > 0:
		return c.after.Partials[0].Reason
	case c.new == nil || len(c.after.Documents)+len(c.after.Problems)+len(c.before.Documents) > 0:
		return ""
	case c.after.Mentions:
		return "mentions the kind, but holds no CRD"
	case c.new.Named:
		return "holds no CRD"
	}
	return ""
}
