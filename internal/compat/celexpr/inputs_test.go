package celexpr

import (
	"slices"
	"strings"
	"testing"
)

func TestInputsLeaveOutWhatIsOnlyPassedThrough(t *testing.T) {
	for source, want := range map[string][]string{
		"has(self.a) && self.a.b > oldSelf.c":  {"a.b", "c"},
		"self.all(x, x.a > 0)":                 {"*.a"},
		"self.a == oldSelf.a || has(self.a.b)": {"a", "a.b"},
		"true":                                 nil,
	} {
		rule, err := Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, path := range rule.Inputs() {
			got = append(got, strings.ReplaceAll(strings.Join(path, "."), AnyElement, "*"))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
