package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestThePageOnCausesShowsWhatItsCommandPrints(t *testing.T) {
	quoted := regexp.MustCompile("(?s)\ngo run \\. ([^\n]+).*?```text\n(.*?)```").FindStringSubmatch(readFile(t, "docs/causes.md"))
	if quoted == nil {
		t.Fatal("the page has no command with its output")
	}
	t.Chdir("../..")
	var output strings.Builder
	if Main(strings.Fields(quoted[1]), &output, &output); !strings.HasPrefix(output.String(), quoted[2]) {
		t.Errorf("docs/causes.md is stale: its command prints:\n%s", &output)
	}
}
