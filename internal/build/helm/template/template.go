// Package template reads a Helm template without running it: every branch, with what the actions print left unknown.
package template

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/crdgate/crdgate/internal/manifest"
)

// helmAction matches the start of an action that uses what only Helm provides.
var helmAction = regexp.MustCompile(`\{\{[^{}]*?(\.(Values|Release|Chart|Capabilities|Files|Template)\b|\b(include|template|tpl)\s+["(])`)

// Shows reports whether a section is a template, given the CRDs that it holds as plain YAML.
// Plain CRDs have braces too, in descriptions and in defaults and patterns for their own template languages.
func Shows(text string, crds []*manifest.Node) bool {
	if len(crds) == 0 || !strings.Contains(text, "{{") {
		return false
	}
	actions, hasStrayBraces := countHelmActions(text), false
	for _, crd := range crds {
		crd.Walk(nil, func(path manifest.Path, e *manifest.Entry) bool {
			switch {
			case !strings.Contains(e.Value.Text, "{{"):
			case e.Key == "description" || e.Key == lastApplied:
				actions -= countHelmActions(e.Value.Text)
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

// Template is a parsed template.
type Template struct {
	source *manifest.Text
	// bodies are its own and those that it defines, in the file's order.
	bodies []*parse.ListNode
}

// Parse parses a text, whatever functions it calls.
func Parse(source *manifest.Text) (*Template, *manifest.Problem) {
	trees, problem := parseTrees(source.Text)
	if problem != nil {
		return nil, problem
	}
	var bodies []*parse.ListNode
	for defined := range maps.Values(trees) {
		bodies = append(bodies, defined.Root)
	}
	slices.SortFunc(bodies, func(a, b *parse.ListNode) int { return cmp.Compare(a.Pos, b.Pos) })
	return &Template{source, bodies}, nil
}

// parseTrees returns the templates that a text defines by their names, and its own under "".
func parseTrees(text string) (map[string]*parse.Tree, *manifest.Problem) {
	// The parser recurses without a limit, and a stack overflow cannot be caught.
	if strings.Count(text, "{{") > maxActions {
		return nil, &manifest.Problem{Line: 1, Message: tooManyActions}
	}
	tree, trees := parse.New(""), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		line, cause := 1, err.Error()
		if match := templateError.FindStringSubmatch(cause); match != nil {
			line, _ = strconv.Atoi(match[1])
			cause = strings.ReplaceAll(match[2], "started at :", "started on line ")
		}
		return nil, &manifest.Problem{Line: min(line, manifest.LineCount(text)), Message: "not a valid template: " + cause}
	}
	return trees, nil
}

// The limits are far above real use.
const (
	maxActions      = 100_000
	maxRenderings   = 256
	maxRenderedSize = 128 << 20
)

var (
	tooManyActions  = fmt.Sprintf("the template is over the limit of %d actions", maxActions)
	tooManyBranches = fmt.Sprintf("the template's branches are over the limit of %d, or of %d MiB together", maxRenderings, maxRenderedSize>>20)
)
