package report

import (
	"fmt"

	"github.com/crdgate/crdgate/internal/finding"
)

// VerdictLine sums a result up in one line that holds no text from the files under check.
func VerdictLine(result *finding.Result) string {
	return outcome(result) + ": " + tally(result, Fold(result.Findings))
}

func outcome(result *finding.Result) string {
	if result.Verdict == finding.Fail {
		return "failed"
	}
	return "passed"
}

// tally counts the folded findings by severity, then what the verdict does not vouch for.
func tally(result *finding.Result, groups []Group) string {
	found := join(", ",
		severityCount(groups, finding.Error),
		severityCount(groups, finding.Warning),
		severityCount(groups, finding.Notice),
	)
	switch {
	case result.CRDs > 0 && found == "":
		found = "no findings in " + count(result.CRDs, "CRD")
	case result.CRDs > 0:
		found += " in " + count(result.CRDs, "CRD")
	case found == "":
		found = nothingChecked(result)
	}
	waived := ""
	if result.Verdict == finding.Pass && result.Count(finding.Error) > 0 {
		waived = "fail-on is never"
	}
	return join("; ", found, waived, join(", ",
		unlessZero(result.NewCRDs, "new and so not compared"),
		unlessZero(countGroups(groups, isUndecided), "undecided"),
		unlessZero(countGroups(groups, isUnchecked), "unchecked"),
		unlessZero(len(Fold(result.Accepted)), "accepted"),
	))
}

// nothingChecked counts the skipped files too, since the CRDs that the user meant may be among them.
func nothingChecked(result *finding.Result) string {
	text := "no changed CRD to check"
	if result.NoOldSide {
		text = "no CRD to check"
	}
	if len(result.Skipped) > 0 {
		text += "; " + count(len(result.Skipped), "file") + " skipped"
	}
	return text
}

func severityCount(groups []Group, severity finding.Severity) string {
	folded, places := 0, 0
	for i := range groups {
		if groups[i].Severity == severity {
			folded, places = folded+1, places+1+len(groups[i].Others)
		}
	}
	if folded == 0 {
		return ""
	}
	text := count(folded, string(severity))
	if places > folded {
		text += parenthesis(count(places, "place"))
	}
	return text
}

func isUndecided(g *Group) bool { return g.Proof == finding.Undecided && !g.Unused }
func isUnchecked(g *Group) bool { return g.Category == finding.Unchecked }

func countGroups(groups []Group, counts func(*Group) bool) int {
	n := 0
	for i := range groups {
		if counts(&groups[i]) {
			n++
		}
	}
	return n
}

func unlessZero(n int, adjective string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", n, adjective)
}
