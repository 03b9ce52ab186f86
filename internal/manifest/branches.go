package manifest

import (
	"iter"
	"maps"
	"text/template/parse"
)

// choices holds the truth that a rendering assumes for each condition, by its text.
// A condition that stands in several places goes the same way in all of them.
type choices map[string]bool

// arm is one of the two ways through an if, with or range.
type arm struct {
	branch *parse.BranchNode
	isBody bool
}

// detour is an arm that a rendering passed by, with that rendering's choices.
type detour struct {
	arm
	from choices
}

// renderings yields a rendering that takes every body, and then one for each
// arm not yet taken, which differs from an earlier one in that condition alone.
func renderings(source *sourceText, body *parse.ListNode) iter.Seq[rendering] {
	return func(yield func(rendering) bool) {
		taken, planned := map[arm]bool{}, map[arm]bool{}
		var detours []detour
		renderWith := func(chosen choices) rendering {
			return render(source, body, func(branch *parse.BranchNode) bool {
				isBody := chosen.takesBody(branch)
				taken[arm{branch, isBody}] = true
				if other := (arm{branch, !isBody}); !planned[other] {
					planned[other], detours = true, append(detours, detour{other, chosen})
				}
				return isBody
			})
		}
		more := yield(renderWith(choices{}))
		for i := 0; more && i < len(detours); i++ {
			if next := detours[i]; !taken[next.arm] {
				chosen := maps.Clone(next.from)
				text, _ := condition(next.branch)
				chosen[text] = !chosen[text]
				more = yield(renderWith(chosen))
			}
		}
	}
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
