package rules

import (
	"embed"
	"fmt"
	"strings"
)

// A test runs each example and keeps what it says crdgate prints.
//
//go:embed examples
var examples embed.FS

// Page returns the rule's manual page as Markdown.
func (r *Rule) Page() string {
	example, _ := examples.ReadFile("examples/" + r.Name + ".md") // A rule may have none.
	return r.pageWith(string(example))
}

func (r *Rule) pageWith(example string) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n%s\n\n", r.Name, r.Summary)
	fmt.Fprintf(&page, "- **Category:** %s\n- **Default severity:** %s\n", r.Category, r.Severity)
	fmt.Fprintf(&page, "- **Why it matters:** %s.\n- **What to do:** %s.\n", r.Impact, r.Help)
	if r.Details != "" {
		fmt.Fprintf(&page, "\n%s\n", r.Details)
	}
	if example != "" {
		fmt.Fprintf(&page, "\n## Example\n\n%s", example)
	}
	return page.String()
}
