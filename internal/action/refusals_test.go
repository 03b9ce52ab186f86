package action

import "testing"

func TestADiffThatGitHubCannotMakeCostsOnlyTheReview(t *testing.T) {
	r := pullWithUID(t)
	r.SlowDiff = true
	r.run(nil).exits(exitFailed).annotates(uidError).says("taking too long to generate")
	r.hasComments(faultToMend)

	r.SlowDiff = false
	r.run(nil).exits(exitFailed)
	r.hasComments(faultToMend, uidComment)
}

func TestAnEmptyBaseIsNoErrorUnlikeOneThatIsDenied(t *testing.T) {
	r := openPull(t, files{}, files{crdFile: widgets})
	r.run(nil).exits(exitPassed).says("1 new and so not compared")

	r.trigger(pushEvent, object{"ref": "refs/heads/main", "before": r.Branches["main"], "after": r.Pull.Head})
	r.NoContents = true
	r.run(nil).exits(exitUnable).says("contents: read")
}
