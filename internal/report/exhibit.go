package report

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/policy"
)

// maxObjectBytes is the largest witness worth showing to a person.
const maxObjectBytes = 6000

// exhibit is YAML for the reader to copy. Its caption holds no text from the files under check.
type exhibit struct {
	caption string
	lines   []string
}

var witnessCaptions = map[finding.Effect]string{
	finding.Unserved:      "the old CRD serves this object and the new one does not",
	finding.Rejected:      "the old CRD accepts this object and the new one refuses it",
	finding.Pruned:        "the old CRD keeps all of this object and the new one drops part of it",
	finding.Defaulted:     "this object reads back differently under the new CRD",
	finding.UpdateRefused: "the old CRD allows this update and the new one refuses it",
}

// witnessExhibits shows a witness as one object, or as two for an update.
func witnessExhibits(witness *finding.Witness) []exhibit {
	if witness.Update == nil {
		return []exhibit{objectExhibit(witnessCaptions[witness.Effect], witness.Object)}
	}
	return []exhibit{
		objectExhibit("with this object stored", witness.Object),
		objectExhibit(witnessCaptions[witness.Effect], witness.Update),
	}
}

func objectExhibit(caption string, object map[string]any) exhibit {
	lines := yamlLines(valueNode(object))
	if size := len(strings.Join(lines, "\n")); size > maxObjectBytes {
		lines = []string{fmt.Sprintf("# %d bytes, too long to show here: --format json has the object", size)}
	}
	return exhibit{caption, lines}
}

// acceptEntry returns the narrowest configuration that accepts the whole group,
// or nothing for a finding that there is no call to accept.
func acceptEntry(g *Group) []string {
	if g.Category != finding.Breaking || g.CRD == "" || g.Severity == finding.Notice {
		return nil
	}
	version := g.Version
	if slices.ContainsFunc(g.Others, func(other finding.Finding) bool { return other.Version != version }) {
		version = ""
	}
	entry := &yaml.Node{Kind: yaml.MappingNode}
	for _, field := range [][2]string{{"crd", g.CRD}, {"version", version}, {"path", g.Path}, {"rule", g.Rule}} {
		if field[1] != "" {
			entry.Content = append(entry.Content, stringNode(field[0]), stringNode(clip(field[1], maxSentence)))
		}
	}
	entry.Content = append(entry.Content, stringNode("reason"), &yaml.Node{Kind: yaml.ScalarNode, Value: policy.ReasonPlaceholder})
	return yamlLines(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		stringNode("accept"), {Kind: yaml.SequenceNode, Content: []*yaml.Node{entry}},
	}})
}
