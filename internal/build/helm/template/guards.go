package template

import (
	"fmt"
	"maps"
	"slices"
	"text/template/parse"
)

// WithGuardsOpen returns a template in which each `if` takes the branch that is wanted, if only one is.
// isWanted gets a branch's text. The result is nil if that changes nothing, or the text is no template.
func WithGuardsOpen(text string, isWanted func(branch string) bool) []byte {
	trees, problem := parseTrees(text)
	if problem != nil {
		return nil
	}
	var opened []byte
	hasChanged := false
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		body := trees[name].Root
		if hasChanged = openGuards(body, isWanted, 0) || hasChanged; name == "" {
			opened = append(opened, body.String()...)
		} else {
			opened = fmt.Appendf(opened, "{{define %q}}%s{{end}}", name, body)
		}
	}
	if !hasChanged {
		return nil
	}
	return opened
}

// maxGuardDepth bounds the work, since each level looks at all the text within it.
const maxGuardDepth = 8

func openGuards(list *parse.ListNode, isWanted func(string) bool, depth int) (hasChanged bool) {
	for i := 0; list != nil && depth < maxGuardDepth && i < len(list.Nodes); i++ {
		branch := asBranch(list.Nodes[i])
		if branch == nil {
			continue
		}
		inBody, inElse := isWanted(branch.List.String()), branch.ElseList != nil && isWanted(branch.ElseList.String())
		if branch.NodeType == parse.NodeIf && len(branch.Pipe.Decl) == 0 && inBody != inElse {
			branch.Pipe.Cmds, hasChanged = []*parse.CommandNode{{Args: []parse.Node{&parse.BoolNode{True: inBody}}}}, true
		}
		hasChanged = inBody && openGuards(branch.List, isWanted, depth+1) || hasChanged
		hasChanged = inElse && openGuards(branch.ElseList, isWanted, depth+1) || hasChanged
	}
	return hasChanged
}
