package report

import (
	"fmt"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/policy"
)

var severityIcons = map[finding.Severity]string{finding.Error: "❌", finding.Warning: "⚠️", finding.Notice: "ℹ️"}

// Comment returns the Markdown of a review comment on a group. It names no line
// of its own place, so it stays the same while the lines around it move.
func Comment(g Group) string {
	title := fmt.Sprintf("%s **%s**\n\n<sub>crdgate %s</sub>\n", severityIcons[g.Severity], markdownHeadline(&g.Finding),
		join(" · ", string(g.Severity), Code(g.Rule), Code(g.CRD), Code(g.Version), Prose(leniency(&g.Finding))))
	return join("\n", title, explanation(&g), alsoIn(&g), collapsed("Accept this change", acceptance(&g)))
}

func markdownHeadline(f *finding.Finding) string {
	if f.Path == rootPath {
		return Prose(headline(f))
	}
	return join(" ", Code(f.Path), Prose(f.Message))
}

// explanation says who is hurt and what to do, and shows the witness.
func explanation(g *Group) string {
	blocks := []string{labelled("Impact", g.Impact), labelled("Help", g.Help)}
	if g.Witness != nil {
		for _, shown := range witnessExhibits(g.Witness) {
			blocks = append(blocks, labelled("Witness", shown.caption), Fence("yaml", shown.lines))
		}
		if g.Witness.Detail != "" {
			blocks = append(blocks, "**API server:** "+Code(g.Witness.Detail)+"\n")
		}
	}
	return join("\n", blocks...)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return "**" + label + ":** " + Prose(text) + "\n"
}

func alsoIn(g *Group) string {
	var places []string
	for i := range g.Others {
		if i == maxPlaces {
			places = append(places, count(len(g.Others)-i, "more place"))
			break
		}
		places = append(places, Code(g.Others[i].At().File)+parenthesis(Code(g.Others[i].Version)))
	}
	if places == nil {
		return ""
	}
	return "**Also in:** " + strings.Join(places, ", ") + "\n"
}

func acceptance(g *Group) string {
	entry := acceptEntry(g)
	if entry == nil {
		return ""
	}
	return "If this is deliberate, add to the configuration (" + Code(policy.DefaultFile) + " by default):\n\n" + Fence("yaml", entry)
}

func collapsed(summary, body string) string {
	if body == "" {
		return ""
	}
	return "<details><summary>" + summary + "</summary>\n\n" + body + "\n</details>\n"
}
