package template

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/manifest"
)

var (
	separator = regexp.MustCompile(`(?m)^---.*\n`)
	// bareAction matches a line that is an action, or whose value has one outside quotes.
	bareAction = regexp.MustCompile(`(?m)^[ \t]*(- +)?([\w./"-]+:[ \t]+\[?)?\{\{`)
)

// FirstAction returns the line of the first template action in a file that
// nothing will render, or 0. Braces that a plain CRD may have, as in a description, are no action.
func FirstAction(data []byte) int {
	text, err := manifest.Decode(data)
	if err != nil || !strings.Contains(text, "{{") {
		return 0
	}
	offset := 0
	for _, document := range separator.Split(text, -1) {
		if line := firstActionIn(document); line > 0 {
			return offset + line
		}
		offset += strings.Count(document, "\n") + 1
	}
	return 0
}

func firstActionIn(document string) int {
	// Parsing is slow, and most documents have neither.
	if !strings.Contains(document, "{{") || !bareAction.MatchString(document) && !helmAction.MatchString(document) {
		return 0
	}
	roots, locate := manifest.ReadSection(document)
	if locate != nil {
		return actionNearest(document, locate().Line)
	}
	line := 0
	for _, root := range roots {
		root.Walk(nil, func(path manifest.Path, e *manifest.Entry) bool {
			// Defaults, patterns and examples may be in the template language of the CRD's own controller.
			isProse := e.Key == "description" || e.Key == lastApplied || slices.Contains(path, "openAPIV3Schema")
			if line == 0 && !isProse && helmAction.MatchString(e.Key+e.Value.Text) {
				line = e.Line
			}
			return !isProse
		})
	}
	return line
}

// actionNearest returns the line of the bare action that is nearest to where YAML fails, or 0.
func actionNearest(document string, failure int) (nearest int) {
	source := manifest.NewText(document)
	distance := func(line int) int { return max(line-failure, failure-line) }
	for _, match := range bareAction.FindAllStringIndex(document, -1) {
		if line := source.LineAt(match[0]); nearest == 0 || distance(line) < distance(nearest) {
			nearest = line
		}
	}
	return nearest
}
