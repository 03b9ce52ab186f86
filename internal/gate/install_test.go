package gate

import (
	"strings"
	"testing"
)

func TestSizeLimits(t *testing.T) {
	sized := func(kib int) files {
		return files{"a.yaml": widget + "            description: " + strings.Repeat("x", kib<<10) + "\n"}
	}
	crossed := []string{"warning size-limit-crossed a.yaml"}
	runScenarios(t, map[string]scenario{
		"below":                    {old: sized(1), new: sized(255), crds: 1},
		"past client-side apply's": {old: sized(255), new: sized(256), crds: 1, want: crossed},
		"past it before":           {old: sized(256), new: sized(300), crds: 1},
		"past etcd's":              {old: sized(300), new: sized(1536), crds: 1, want: crossed},
		"new":                      {new: sized(256), crds: 1, want: crossed},
	})
}

func TestOldestRelease(t *testing.T) {
	tree := files{"a.yaml": widget + "            maxLength: 40\n            x-kubernetes-validations:\n            - rule: isIP(self)\n"}
	runScenarios(t, map[string]scenario{
		"not set":  {new: tree, crds: 1},
		"has it":   {new: tree, config: `kubernetes-version: "1.31"`, crds: 1},
		"lacks it": {new: tree, config: `kubernetes-version: "1.29"`, crds: 1, want: []string{"error cel-too-new a.yaml"}},
		"old fault": {
			old: tree, new: files{"a.yaml": tree["a.yaml"] + "# more\n"}, config: `kubernetes-version: "1.29"`,
			crds: 1, want: []string{"warning cel-too-new a.yaml"},
		},
	})
}
