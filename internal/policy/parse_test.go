package policy

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func sourceOf(text string) Source {
	return Source{Name: DefaultFile, Data: []byte(text)}
}

func single(t *testing.T, text string) *Policy {
	t.Helper()
	policy, err := Single(sourceOf(text))
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"# note\nexclued: [a]":                              `:2: unknown key "exclued"; did you mean "exclude"?`,
		"rules:\n  feild-removed: off":                      `:2: unknown rule "feild-removed"; did you mean "field-removed"?`,
		"rules:\n  field-removed: warn":                     `:2: unknown severity "warn"; did you mean "warning"?`,
		"rules: [field-removed]":                            `:1: expected lines of the form "rule: value"`,
		"accept:\n- crd: a\n  reasn: b":                     `:3: unknown key "reasn"; did you mean "reason"?`,
		"accept:\n- crd: a\n  reason: b\n  rule: remove":    `:4: unknown rule "remove"`,
		"accept:\n- crd: a":                                 `:2: an accept entry needs a "reason"`,
		"accept:\n- crd: a\n  reason: ' '":                  `:2: an accept entry needs a "reason"`,
		"accept:\n- crd: a\n  reason: " + ReasonPlaceholder: `:2: replace <why`,
		"accept:\n- reason: b":                              `:2: an accept entry needs a "crd"`,
		"accept:\n- crd: a\n  path:\n  reason: b":           `:3: the value is empty`,
		"accept: []\naccept: []":                            `:2: "accept" is set already, on line 1`,
		"overrides:\n- crd: a":                              `:2: an override needs a "severity"`,
		"overrides:\n- {path: crds/**, severity: off}":      `:2: "path" is a field, such as .spec.size; use "file"`,
		"overrides:\n- {category: break, severity: off}":    `:2: unknown category "break"; did you mean "breaking"?`,
		"include: ['[a']":                                   `:1: "[a" is not a valid glob`,
		"released: [a]":                                     `:1: expected a single value`,
		"fail-on: always":                                   `:1: fail-on is "always"`,
		"kubernetes-version: latest":                        `:1: `,
		"include: a\n---\nexclude: b":                       `:3: a second document`,
		"include: a\n  b: c":                                `: yaml: line 2`,
		"a: 1\nb: 2":                                        `:2: unknown key "b"`,
	} {
		if _, err := Single(sourceOf(text)); err == nil || !strings.Contains(err.Error(), DefaultFile+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestOrdinaryWaysToSaveAFile(t *testing.T) {
	const text = "exclude:\n  - examples\n"
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	if err != nil {
		t.Fatal(err)
	}
	for _, variant := range []string{
		"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), string(wide), "---\n" + text + "---\n",
		`{"exclude": ["examples"]}`, "exclude: examples", "exclude: ./examples/\naccept:\nrules:", "released: &a examples\nexclude: [*a]",
	} {
		if got := single(t, variant).exclude; !slices.Equal(got, []glob{"examples"}) {
			t.Errorf("%q: got %q", variant, got)
		}
	}
}

func TestUnquotedReleaseKeepsItsZero(t *testing.T) {
	if single(t, "kubernetes-version: 1.30").Oldest != single(t, `kubernetes-version: "v1.30.2"`).Oldest {
		t.Error("1.30 was read as a number")
	}
}

func TestIncludes(t *testing.T) {
	policy := single(t, "include: [config, 'charts/*/crds']\nexclude: ['**/*.gen.yaml', config/samples]")
	for path, want := range map[string]bool{
		"config/crd/a.yaml": true, "charts/app/crds/a.yaml": true,
		"configs/a.yaml": false, "charts/a/b/crds/a.yaml": false, "config/a.gen.yaml": false, "config/samples/x/a.yaml": false,
	} {
		if policy.Includes(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
	if !new(Policy).Includes("a.yaml") {
		t.Error("the default policy leaves a file out")
	}
}

func TestHasWebhook(t *testing.T) {
	policy := single(t, "conversion-webhooks: ['*.example.com']")
	if !policy.HasWebhook("backups.example.com") || policy.HasWebhook("backups.example.org") {
		t.Error("the glob is not applied")
	}
}

func TestLastRelease(t *testing.T) {
	tags := []string{"v1.9.0", "v1.10.0", "v2.0.0-rc.1", "v2.0.0rc1", "v1", "v1.10.1+build.5", "vnext", "api/v0.2.0", "api/v0.11.0", "k8s-chart-3.0.0"}
	for pattern, want := range map[string][]string{
		"v*":      {"v1.10.1+build.5", "v1.10.0", "v1.9.0", "v1"},
		"api/v*":  {"api/v0.11.0", "api/v0.2.0"},
		"*chart*": {"k8s-chart-3.0.0"},
		"":        nil,
	} {
		if got := (&Policy{Released: pattern}).Releases(tags); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", pattern, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("accept:\n- {crd: a, path: .b, reason: c}\nrules: &r {field-removed: off}\noverrides: [*r]")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Single(sourceOf(text)); err != nil && !strings.HasPrefix(err.Error(), DefaultFile) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
