package report

import (
	"io"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/crdgate/crdgate/internal/finding"
)

// annotationsPerLevel is how many errors, warnings and notices GitHub shows for a step.
const annotationsPerLevel = 10

// Annotations writes workflow commands for the worst findings of each level,
// a plain line for each of the others, and the verdict.
func Annotations(w io.Writer, result *finding.Result) error {
	t := &textWriter{TextOptions: TextOptions{Verbose: true}}
	commands := githubactions.New(githubactions.WithWriter(&t.out))
	used := map[finding.Severity]int{}
	if result.Verdict == finding.Fail {
		used[finding.Error]++ // The verdict needs a slot.
	}
	for _, g := range Fold(result.Findings) {
		if used[g.Severity]++; used[g.Severity] > annotationsPerLevel {
			t.brief(&g)
			continue
		}
		commands.IssueCommand(annotation(&g))
	}
	t.remarks(result)
	if verdict := "crdgate " + VerdictLine(result); result.Verdict == finding.Fail {
		commands.WithFieldsMap(map[string]string{"title": "crdgate"}).Errorf("%s", verdict)
	} else {
		t.line("%s", verdict)
	}
	_, err := io.WriteString(w, t.out.String())
	return err
}

func annotation(g *Group) *githubactions.Command {
	properties := githubactions.CommandProperties{"title": "crdgate: " + g.Rule, "file": LogLine(g.At().File)}
	// A line of the old file would mark something else in the new one.
	if g.At().Line > 0 && !g.OnOldSide() {
		properties["line"] = strconv.Itoa(g.At().Line)
	}
	// The log shows the message alone, so it has to name the place.
	lines := []string{oneLine(g)}
	var serverDetail string
	if g.Witness != nil {
		serverDetail = g.Witness.Detail
	}
	for _, note := range [][2]string{
		{"Also", strings.Join(otherPlaces(g), ", ")},
		{"Note", leniency(&g.Finding)},
		{"Impact", g.Impact},
		{"Help", g.Help},
		{"Server", serverDetail},
	} {
		if note[1] != "" {
			lines = append(lines, note[0]+": "+sentence(note[1]))
		}
	}
	if entry := acceptEntry(g); entry != nil {
		lines = append(append(lines, "If this is deliberate, add to the configuration:"), entry...)
	}
	return &githubactions.Command{Name: string(g.Severity), Message: strings.Join(lines, "\n"), Properties: properties}
}
