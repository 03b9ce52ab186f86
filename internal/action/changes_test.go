package action

import (
	"strings"
	"testing"
)

func TestTheListOfChangesIsCommentedOnlyOnRequest(t *testing.T) {
	const entry = "`.spec.weight` is new (integer)"
	r := openPull(t, files{crdFile: widgets}, files{crdFile: widgets + strings.Replace(sizeField, "size", "weight", 1)})
	if summary := r.run(nil).exits(exitPassed).writesNothing().summary; !strings.Contains(summary, "<summary>1 API change</summary>") || !strings.Contains(summary, entry) {
		t.Errorf("the job summary lacks the list:\n%s", summary)
	}
	r.run(with{"comment-changes": "true"}).exits(exitPassed)
	r.hasComments("### ✅ crdgate passed: no breaking change")
	if body := r.Pull.Conversation[0].Body; !strings.Contains(body, entry) {
		t.Errorf("the comment lacks the list:\n%s", body)
	}
}
