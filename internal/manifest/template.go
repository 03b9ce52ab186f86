package manifest

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// helmAction matches the start of an action that uses what only Helm provides.
var helmAction = regexp.MustCompile(`\{\{[^{}]*?(\.(Values|Release|Chart|Capabilities|Files|Template)\b|\b(include|template|tpl)\s+["(])`)

// showsTemplate reports whether a section is a template, given the CRDs that it holds as plain YAML.
// Plain CRDs have braces too, in descriptions and in defaults and patterns for their own template languages.
func showsTemplate(text string, crds []*node) bool {
	if len(crds) == 0 || !strings.Contains(text, "{{") {
		return false
	}
	actions, hasStrayBraces := countHelmActions(text), false
	for _, crd := range crds {
		crd.walk(nil, func(path Path, e *entry) bool {
			switch {
			case !strings.Contains(e.value.text, "{{"):
			case e.key == "description" || e.key == lastApplied:
				actions -= countHelmActions(e.value.text)
			case !slices.Contains(path, "openAPIV3Schema") && !slices.Contains(path, "annotations"):
				hasStrayBraces = true
			}
			return true
		})
	}
	return actions > 0 || hasStrayBraces
}

// lastApplied is the annotation in which a cluster dump repeats every description.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

func countHelmActions(text string) int {
	return len(helmAction.FindAllStringIndex(text, -1))
}

var templateError = regexp.MustCompile(`(?s)^template: :(\d+): (.*)`)

// parseTemplate returns the body of a template and those that it defines, in the file's order.
func parseTemplate(text string) ([]*parse.ListNode, *Problem) {
	// The parser recurses without a limit, and a stack overflow cannot be caught.
	if strings.Count(text, "{{") > maxActions {
		return nil, &Problem{Line: 1, Message: tooManyActions}
	}
	tree, trees := parse.New(""), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		line, cause := 1, err.Error()
		if match := templateError.FindStringSubmatch(cause); match != nil {
			line, _ = strconv.Atoi(match[1])
			cause = strings.ReplaceAll(match[2], "started at :", "started on line ")
		}
		return nil, &Problem{Line: min(line, lineCount(text)), Message: "not a valid template: " + cause}
	}
	var bodies []*parse.ListNode
	for defined := range maps.Values(trees) {
		bodies = append(bodies, defined.Root)
	}
	slices.SortFunc(bodies, func(a, b *parse.ListNode) int { return cmp.Compare(a.Pos, b.Pos) })
	return bodies, nil
}

var specLine = regexp.MustCompile(`(?m)^[ \t]*["']?spec["']?[ \t]*:`)

// asTemplate reads a text that has failed as plain YAML or shows signs of being a template.
func asTemplate(source *sourceText, plain contents) contents {
	bodies, problem := parseTemplate(source.text)
	if problem == nil {
		return readBranches(source, bodies)
	}
	isAtAction := func(p Problem) bool { return strings.Contains(source.line(p.Line), "{{") }
	if !slices.ContainsFunc(plain.problems(), isAtAction) {
		return plain
	}
	if !specLine.MatchString(source.text) {
		// Build scripts join such heads and tails around generated CRDs.
		return contents{fragment: claim(source.text)}
	}
	return failed(*problem)
}
