package manifest_test

import (
	"testing"

	"github.com/crdgate/crdgate/internal/manifest"
)

func TestHashIsEqualOnlyForEqualJSON(t *testing.T) {
	var roots []*manifest.Node
	for _, text := range []string{
		`a: b`, `{"a": "b"} # A comment.`, `ab: ""`, `a: [b]`, `[a, b]`, `[[a], b]`, `[[a, b]]`, `[ab]`, `a: 1`, `a: "1"`, `a: {}`, `a: []`, `a: ""`, `a:`, `a: null`,
		`{a: {b: c}, d: e}`, `{a: {b: c, d: e}}`, `{d: e, a: {b: c}}`, `{"": a}`, `[a]`,
	} {
		root, locate := manifest.ReadYAML(text, nil)
		if locate != nil {
			t.Fatal(locate())
		}
		roots = append(roots, root)
	}
	for _, a := range roots {
		for _, b := range roots {
			if isEqual := a.Hash() == b.Hash(); isEqual != (string(a.JSON()) == string(b.JSON())) {
				t.Errorf("the hashes of %s and %s are equal: %t", a.JSON(), b.JSON(), isEqual)
			}
		}
	}
}
