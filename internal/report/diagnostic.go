package report

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/crdgate/crdgate/internal/finding"
)

// maxSourceWidth keeps a long pattern, or a whole file of JSON on one line, from flooding the screen.
const maxSourceWidth = 110

// leadingKey matches a line up to its first key's end, with the key as its group.
var leadingKey = regexp.MustCompile(`^(?:- +)*("[^"]*"|[\w./-]+):(?: |$)`)

// diagnosticWriter lays one finding out beside a gutter of line numbers.
type diagnosticWriter struct {
	*textWriter
	group  *Group
	gutter string
}

// diagnostic writes a group in full, but for advice that the previous one has just given.
func (t *textWriter) diagnostic(g, previous *Group) {
	lastLine := max(g.At().Line, g.Old.Line)
	if g.Source != nil {
		lastLine = g.Source.Line
	}
	d := diagnosticWriter{t, g, strings.Repeat(" ", len(strconv.Itoa(lastLine)))}
	d.line("%s: %s", d.label(g), d.paint(bold, sentence(headline(&g.Finding))))
	if g.Source != nil {
		d.arrow(sourcePlace(g.Source))
		d.sourceSnippet()
		d.note("crd", place(&g.Finding, g.CRD, g.Version))
	} else {
		d.arrow(place(&g.Finding, g.CRD, g.Version))
		d.snippet()
	}
	d.note("cause", causeOf(&g.Finding))
	d.note("hurts", hurtNote(g))
	d.note("in all", objectCount(g))
	limit := maxPlaces
	if d.Verbose {
		limit = len(g.Others)
	}
	for _, other := range otherPlaceLines(g, limit) {
		d.note("also", other)
	}
	d.note("note", leniency(&g.Finding))
	if g.Rule != previous.Rule || g.Impact != previous.Impact || g.Help != previous.Help {
		d.note("impact", g.Impact)
		d.note("help", g.Help)
	}
	if g.Witness != nil {
		d.witness(g.Witness)
	}
	if entry := acceptEntry(g); entry != nil {
		d.note("accept", "if this is deliberate, add to "+d.ConfigFile)
		d.configuration(entry)
	}
	d.line("")
}

func (d diagnosticWriter) arrow(where string) {
	d.line("%s%s %s", d.gutter, d.paint(blue, "-->"), sentence(where))
}

func (d diagnosticWriter) witness(witness *finding.Witness) {
	for _, shown := range witnessExhibits(witness, d.Verbose) {
		d.exhibit("witness", shown)
	}
	if d.Verbose {
		d.wholeNote("server", witness.Detail)
	} else {
		d.note("server", abbreviateDetail(witness.Detail))
	}
}

// sourceSnippet shows the line that the author edited, with the runs of blanks by which gofmt aligns it closed up.
func (d diagnosticWriter) sourceSnippet() {
	source, mark := d.group.Source, "|"
	if source.Deleted {
		mark = "-"
	}
	d.line("%s %s", d.gutter, d.paint(blue, "|"))
	d.underline(d.source(source.Line, mark, strings.Join(strings.Fields(source.Text), " ")), "")
}

// snippet shows the finding's line and, for a removal, the line that went.
func (d diagnosticWriter) snippet() {
	g := d.group
	removal := g.Old.Text != "" && !g.OnOldSide()
	if g.At().Text == "" && !removal {
		return
	}
	d.line("%s %s", d.gutter, d.paint(blue, "|"))
	if g.Earlier.Line > 0 {
		d.underline(d.source(g.Earlier.Line, "|", g.Earlier.Text), "")
	}
	if !removal {
		d.underline(d.source(g.At().Line, "|", g.At().Text), "")
		return
	}
	if isEdit(g.Old.Text, g.At().Text) {
		d.source(g.Old.Line, "-", g.Old.Text)
		d.underline(d.source(g.At().Line, "+", g.At().Text), "")
		return
	}
	if g.At().Text != "" {
		d.source(g.At().Line, "|", g.At().Text)
	}
	d.underline(d.source(g.Old.Line, "-", g.Old.Text), " was here in "+sentence(cmp.Or(g.OtherFile(), "the old file")))
}

// isEdit reports whether two lines give one key different values, as when a value leaves a list in brackets.
func isEdit(before, after string) bool {
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	key := leadingKey.FindString(before)
	return key != "" && key == leadingKey.FindString(after) && before != after
}

// source writes a line without its indentation, which in a schema can fill the screen, and returns what it showed.
func (d diagnosticWriter) source(number int, mark, text string) string {
	shown := LogLine(clip(strings.TrimSpace(text), maxSourceWidth))
	label := strconv.Itoa(number)
	d.line("%s%s %s", d.gutter[len(label):], d.paint(blue, label+" "+mark), shown)
	return shown
}

// underline marks the key of the line above, or all of it if it has none.
func (d diagnosticWriter) underline(shown, label string) {
	start, end := 0, len(shown)
	if key := leadingKey.FindStringSubmatchIndex(shown); key != nil {
		start, end = key[2], key[3]
	}
	carets := strings.Repeat("^", utf8.RuneCountInString(shown[start:end]))
	d.line("%s %s %s%s", d.gutter, d.paint(blue, "|"), strings.Repeat(" ", start), d.paint(severityStyles[d.group.Severity], carets+label))
}

func (d diagnosticWriter) note(label, text string) {
	d.wholeNote(label, clip(text, maxSentence))
}

func (d diagnosticWriter) wholeNote(label, text string) {
	if text != "" {
		d.line("%s %s %s: %s", d.gutter, d.paint(blue, "="), d.paint(bold, label), LogLine(text))
	}
}

func (d diagnosticWriter) exhibit(label string, shown exhibit) {
	d.note(label, shown.caption)
	d.yaml(shown.lines)
}
