package action

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

type metadata struct {
	Inputs, Outputs map[string]struct{ Description string }
	Runs            struct{ Args []string }
}

func readMetadata(t *testing.T) (m metadata) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(readFile("../../action.yml")), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func manualSection(t *testing.T, heading string) string {
	t.Helper()
	_, rest, found := strings.Cut(readFile("../../docs/action.md"), "\n"+heading+"\n")
	if !found {
		t.Fatalf("docs/action.md has no section %q", heading)
	}
	section, _, _ := strings.Cut(rest, "\n## ")
	return section
}

type quotedStep struct {
	Run  string
	With with `json:"with"`
}

// quotedSteps returns the steps in a section's first YAML block.
func quotedSteps(t *testing.T, heading string) (steps []quotedStep) {
	t.Helper()
	_, rest, _ := strings.Cut(manualSection(t, heading), "```yaml\n")
	block, _, _ := strings.Cut(rest, "```")
	if err := yaml.Unmarshal([]byte(block), &steps); err != nil {
		t.Fatal(err)
	}
	return steps
}

func TestTheManualListsTheInputsAndOutputs(t *testing.T) {
	m, row := readMetadata(t), regexp.MustCompile("(?m)^\\| `(.+?)` \\| (.+) \\|$")
	for heading, declared := range map[string]map[string]struct{ Description string }{"## Inputs": m.Inputs, "## Outputs": m.Outputs} {
		listed := map[string]struct{ Description string }{}
		for _, match := range row.FindAllStringSubmatch(manualSection(t, heading), -1) {
			listed[match[1]] = struct{ Description string }{match[2]}
		}
		if diff := cmp.Diff(declared, listed); diff != "" {
			t.Errorf("%s (-action.yml +docs/action.md):\n%s", heading, diff)
		}
	}
}

func TestTheActionReadsAndSetsWhatItDeclares(t *testing.T) {
	r, read := pullWithUID(t), map[string]bool{}
	m, s := readMetadata(t), r.run(nil)
	for variable := range r.variablesRead {
		if name, isInput := strings.CutPrefix(variable, "INPUT_"); isInput {
			read[strings.ToLower(name)] = true
		}
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(m.Inputs)), slices.Sorted(maps.Keys(read))); diff != "" {
		t.Errorf("inputs (-declared +read):\n%s", diff)
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(m.Outputs)), slices.Sorted(maps.Keys(s.outputs))); diff != "" {
		t.Errorf("outputs (-declared +set):\n%s", diff)
	}
}
