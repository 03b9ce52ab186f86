package template

import (
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"
	"text/template/parse"

	"github.com/crdgate/crdgate/internal/manifest"
)

// choices holds the truth that a rendering assumes for each condition, by its text.
// A condition that stands in several places goes the same way in all of them.
type choices map[string]bool

// arm is one of the two ways through an if, with or range.
type arm struct {
	branch *parse.BranchNode
	isBody bool
}

// branchPoint is a rendering's choices, with the arms that it passed by.
type branchPoint struct {
	choices choices
	untaken []arm
}

// renderings yields a rendering that takes every body, and then others until every arm has been taken.
// In each document of the file, a rendering differs from an earlier one in one condition at most.
func renderings(source *manifest.Text, body *parse.ListNode) iter.Seq[rendering] {
	return func(yield func(rendering) bool) {
		taken, planned := map[arm]bool{}, map[arm]bool{}
		reach := documentsReached(source, body)
		var queue []*branchPoint
		renderWith := func(chosen choices) rendering {
			from := &branchPoint{choices: chosen}
			queue = append(queue, from)
			return render(source, body, func(branch *parse.BranchNode) bool {
				isBody := chosen.takesBody(branch)
				taken[arm{branch, isBody}] = true
				if other := (arm{branch, !isBody}); !planned[other] {
					planned[other], from.untaken = true, append(from.untaken, other)
				}
				return isBody
			})
		}
		for more := yield(renderWith(choices{})); more && len(queue) > 0; {
			from := queue[0]
			if from.untaken = slices.DeleteFunc(from.untaken, func(a arm) bool { return taken[a] }); len(from.untaken) == 0 {
				queue = queue[1:]
			} else {
				more = yield(renderWith(from.next(reach)))
			}
		}
	}
}

// next returns choices that lead into the first untaken arm, and into all others that are in documents of their own.
// A file of many guarded CRDs so takes a few renderings, and not one for each.
func (d *branchPoint) next(reach map[string][]int) choices {
	chosen, affected := maps.Clone(d.choices), map[int]bool{}
	d.untaken = slices.DeleteFunc(d.untaken, func(a arm) bool {
		text, _ := condition(a.branch)
		if slices.ContainsFunc(reach[text], func(document int) bool { return affected[document] }) {
			return false
		}
		chosen[text] = !chosen[text]
		for _, document := range reach[text] {
			affected[document] = true
		}
		return true
	})
	return chosen
}

// documentsReached returns, for each condition, the numbers of the file's documents that its branches touch.
func documentsReached(source *manifest.Text, body *parse.ListNode) map[string][]int {
	var separators []int
	for _, start := range source.Starts() {
		if strings.HasPrefix(source.Text[start:], "---") {
			separators = append(separators, start)
		}
	}
	documentAt := func(offset int) int { return sort.SearchInts(separators, offset) }
	reach := map[string][]int{}
	// visit returns the offset up to which a list has text.
	var visit func(list *parse.ListNode) int
	visit = func(list *parse.ListNode) (end int) {
		if list == nil {
			return 0
		}
		for _, item := range list.Nodes {
			end = int(item.Position())
			if text, ok := item.(*parse.TextNode); ok {
				end += len(text.Text)
			} else if branch := asBranch(item); branch != nil {
				end = max(end, visit(branch.List), visit(branch.ElseList))
				text, _ := condition(branch)
				for document := documentAt(int(branch.Pos)); document <= documentAt(end); document++ {
					reach[text] = append(reach[text], document)
				}
			}
		}
		return end
	}
	visit(body)
	return reach
}

// asBranch returns the branch of an if, with or range, and nil for any other node.
func asBranch(item parse.Node) *parse.BranchNode {
	switch item := item.(type) {
	case *parse.IfNode:
		return &item.BranchNode
	case *parse.WithNode:
		return &item.BranchNode
	case *parse.RangeNode:
		return &item.BranchNode
	}
	return nil
}

// takesBody decides a branch, and takes the body of one whose condition is still open.
func (c choices) takesBody(branch *parse.BranchNode) bool {
	text, isNegated := condition(branch)
	if _, isChosen := c[text]; !isChosen {
		c[text] = !isNegated
	}
	return c[text] != isNegated
}

// condition returns the text of a branch's condition, without a leading "not".
func condition(branch *parse.BranchNode) (text string, isNegated bool) {
	commands := branch.Pipe.Cmds
	if args := commands[0].Args; len(commands) == 1 && len(args) == 2 && functionName(args) == "not" {
		return args[1].String(), true
	}
	return branch.Pipe.String(), false
}
