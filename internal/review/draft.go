package review

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/github"
	"github.com/crdgate/crdgate/internal/report"
)

// maxText leaves room for a marker and an outcome under GitHub's 65,536 characters a comment.
const maxText = 60_000

// suggestionBlock matches the suggestion that ends a comment's text.
var suggestionBlock = regexp.MustCompile("(?ms)^`{3,}suggestion\r?$.*")

// draft is a review comment that could be posted at one place.
type draft struct {
	// groups has several members only for adjacent faults that one edit mends.
	groups []report.Group
	fix    *finding.Edit
}

// lead is the finding at whose line the comment goes.
func (d *draft) lead() *finding.Finding {
	return &d.groups[0].Finding
}

// files are those on whose diff the comment can be.
func (d *draft) files() []string {
	return []string{d.lead().At().File, cmp.Or(d.lead().OtherFile(), d.lead().At().File)}
}

func (d *draft) fingerprints() []string {
	fingerprints := make([]string, len(d.groups))
	for i := range d.groups {
		fingerprints[i] = fingerprint(&d.groups[i].Finding)
	}
	return fingerprints
}

func (d *draft) body(scope string, suggest bool) string {
	var parts []string
	for _, group := range d.groups {
		parts = append(parts, report.Comment(group))
	}
	if suggest {
		parts = append(parts, report.Fence("suggestion", d.fix.Lines))
	}
	var text strings.Builder
	for _, part := range parts {
		if text.Len()+len(part) > maxText {
			break
		}
		text.WriteString(part + "\n")
	}
	return marker{scope: scope, findings: d.fingerprints()}.sign(text.String())
}

// place returns the comment to post, if the diff shows a line for it.
func (d *draft) place(scope string, changes diff) (github.Comment, bool) {
	f := d.lead()
	if d.fix != nil {
		if anchor := changes.onNewLines(f.At().File, d.fix.First, d.fix.Last); anchor != nil {
			return github.Comment{Anchor: anchor, Body: d.body(scope, true)}, true
		}
	}
	anchor := cmp.Or(changes.onOldLine(f.Old.File, f.Old.Line, f.Old.Text), changes.onNewLines(f.New.File, f.New.Line, f.New.Line))
	if anchor == nil {
		return github.Comment{}, false
	}
	return github.Comment{Anchor: anchor, Body: d.body(scope, false)}, true
}

// continues reports whether a comment of an earlier run is about the same findings in the same file.
func (d *draft) continues(posted *ownComment) bool {
	return slices.Contains(d.files(), posted.Anchor.Path) && slices.Equal(d.fingerprints(), posted.findings)
}

// revision returns what a posted comment should say now. A comment cannot
// move, so it keeps its suggestion only while it covers as many lines as the fix.
func (d *draft) revision(posted *ownComment) string {
	at := posted.Anchor
	suggest := d.fix != nil && suggestionBlock.MatchString(posted.text) &&
		(posted.isOutdated() || at.Last-at.First == d.fix.Last-d.fix.First)
	return d.body(posted.scope, suggest)
}
