package review

import (
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
)

// outcome is what became of the findings of a comment that is no longer called for.
type outcome string

const (
	fixed    outcome = "fixed"
	accepted outcome = "accepted"
	// superseded findings are still there, but milder, in another file, or with other neighbours.
	superseded outcome = "superseded"
)

var outcomeHeadings = map[outcome]string{
	fixed:      "✅ **Fixed.** This comment stays for its replies.",
	accepted:   "✅ **Accepted.** The summary comment has the reason.",
	superseded: "**Superseded.** The summary comment has the current findings.",
}

// outcomes holds what became of each fingerprint that a result still has.
type outcomes map[string]outcome

func outcomesOf(result *finding.Result) outcomes {
	known := outcomes{}
	for i := range result.Accepted {
		known[fingerprint(&result.Accepted[i])] = accepted
	}
	for i := range result.Findings {
		known[fingerprint(&result.Findings[i])] = superseded
	}
	return known
}

func (o outcomes) of(fingerprints []string) outcome {
	for _, candidate := range []outcome{superseded, accepted} {
		if slices.ContainsFunc(fingerprints, func(fingerprint string) bool { return o[fingerprint] == candidate }) {
			return candidate
		}
	}
	return fixed
}

// closedBody returns a comment with its outcome on top and its text folded away, without any suggestion.
func closedBody(posted *ownComment, result outcome) string {
	folded := "<details><summary>What crdgate found</summary>\n\n" + strings.TrimSpace(suggestionBlock.ReplaceAllString(posted.text, "")) + "\n\n</details>"
	if posted.outcome != "" {
		_, folded, _ = strings.Cut(posted.text, "\n\n")
	}
	closed := posted.marker
	closed.outcome = result
	return closed.sign(outcomeHeadings[result] + "\n\n" + folded)
}
