package report

import (
	"fmt"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
)

// maxObjectBytes is the largest witness worth showing to a person.
const maxObjectBytes = 6000

const whereWhole = "--verbose and --format json have the whole object"

// exhibit is YAML for the reader to copy. Its caption holds no text from the files under check.
type exhibit struct {
	caption string
	lines   []string
}

var witnessCaptions = map[finding.Effect]string{
	finding.RuleFails:     "the schema allows this object and the rule fails on it",
	finding.Unserved:      "the old CRD serves this object and the new one does not",
	finding.Rejected:      "the old CRD accepts this object and the new one refuses it",
	finding.Pruned:        "the old CRD keeps all of this object and the new one drops part of it",
	finding.Defaulted:     "this object reads back differently under the new CRD",
	finding.UpdateRefused: "the old CRD allows this update and the new one refuses it",
}

// witnessExhibits shows a witness as one object, or as several for an update. Unless whole, long values are abbreviated.
func witnessExhibits(witness *finding.Witness, whole bool) []exhibit {
	if witness.Update == nil {
		return []exhibit{objectExhibit(witnessCaptions[witness.Effect], witness.Object, whole)}
	}
	var exhibits []exhibit
	for _, earlier := range witness.History {
		exhibits = append(exhibits, objectExhibit("after this object was written", earlier, whole))
	}
	return append(exhibits,
		objectExhibit("with this object stored", witness.Object, whole),
		objectExhibit(witnessCaptions[witness.Effect], witness.Update, whole))
}

func objectExhibit(caption string, object map[string]any, whole bool) exhibit {
	document := valueNode(object)
	if whole {
		return exhibit{caption, yamlLines(document)}
	}
	isAbbreviated := abbreviate(document)
	lines := yamlLines(document)
	if size := len(strings.Join(lines, "\n")); size > maxObjectBytes {
		return exhibit{caption, []string{fmt.Sprintf("# %d bytes, too long to show here: %s", size, whereWhole)}}
	}
	if isAbbreviated {
		lines = append(lines, "# abbreviated: "+whereWhole)
	}
	return exhibit{caption, lines}
}
