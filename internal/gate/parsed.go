package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/rules"
)

// parsedChange is a change with what each side holds.
type parsedChange struct {
	change
	before, after        *manifest.File
	oldPlaces, newPlaces []*place
}

func (c change) parse(ctx context.Context) (parsedChange, error) {
	parsed := parsedChange{change: c}
	var parser manifest.Parser
	err := both(func() (err error) {
		defer catch(&err)
		if parsed.before, err = c.old.parse(ctx, &parser); err == nil {
			parsed.oldPlaces = placesIn(c.old, parsed.before)
		}
		return err
	}, func() (err error) {
		defer catch(&err)
		if parsed.after, err = c.new.parse(ctx, &parser); err == nil {
			parsed.newPlaces = placesIn(c.new, parsed.after)
		}
		return err
	})
	return parsed, err
}

// isMended reports whether the change makes a part of the file readable.
func (c parsedChange) isMended() bool {
	return len(c.before.Problems) > len(c.after.Problems)
}

func (c parsedChange) departures(gone []*place) []departure {
	departures := make([]departure, len(gone))
	for i, p := range gone {
		departures[i] = departure{place: p, obscured: len(c.after.Problems) > 0}
		isRemnant := func(partial manifest.Partial) bool { return partial.Name == p.name || partial.Name == "" }
		if at := slices.IndexFunc(c.after.Partials, isRemnant); at >= 0 && !slices.ContainsFunc(c.before.Partials, isRemnant) {
			departures[i].madePartial = new(rules.MadePartial(p.name, c.new.Path, c.after.Partials[at]))
		}
	}
	return departures
}

// unreadable reports the parts of the file that cannot be read.
func (r *run) unreadable(c parsedChange, lostCRDs bool) []finding.Finding {
	if c.isMended() && len(c.after.Documents) == 0 && len(c.after.Problems) == 0 && !r.new.hashes[c.old.Hash] {
		return []finding.Finding{rules.MayBeDeleted(c.old.Path, c.before.Problems[0])}
	}
	var findings []finding.Finding
	for _, problem := range c.after.Problems {
		found := rules.Unreadable(c.new.Path, problem)
		isMoved := c.old == nil && r.old.hashes[c.new.Hash]
		if isMoved || !lostCRDs && len(c.before.Problems) >= len(c.after.Problems) {
			found.Preexisting = true
		}
		findings = append(findings, found)
	}
	return findings
}

// skipReason says why something in the file that looks like a CRD is not checked, or is "".
func (c parsedChange) skipReason() string {
	switch {
	case hasWebhookPatch(c.before) && !hasWebhookPatch(c.after):
		return "a patch that named a conversion webhook no longer does, and patches are not compared"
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

func hasWebhookPatch(f *manifest.File) bool {
	return slices.ContainsFunc(f.Partials, func(partial manifest.Partial) bool { return partial.Webhook })
}
