package gate

import "testing"

func TestXRDs(t *testing.T) {
	const claimLine = "  claimNames: {kind: WidgetClaim, plural: widgetclaims}\n"
	xrd := edit(widget, "apiextensions.k8s.io", "apiextensions.crossplane.io", "CustomResource", "CompositeResource", scopeLine, claimLine,
		"storage:", "referenceable:", sizeLines+colourLines, "          spec:\n            type: object\n            properties:\n              tier: {type: string, enum: [hot, cold]}\n")
	change := func(text string, want ...string) scenario {
		return scenario{old: files{"x.yaml": xrd}, new: files{"x.yaml": text}, crds: 2, want: want}
	}
	runScenarios(t, map[string]scenario{
		"a break in the composite and the claim is one finding": change(edit(xrd, ", cold", ""), "error enum-narrowed x.yaml"),
		"a wider enum":                            change(edit(xrd, "cold", "cold, warm")),
		"a keyword that Crossplane leaves out":    change(xrd + "            maxProperties: 1\n"),
		"a keyword that Crossplane does not know": change(edit(xrd, "enum:", "examples: [hot], enum:")),
		"the claim goes":                          change(edit(xrd, claimLine, ""), "error crd-deleted x.yaml"),
		"another default policy":                  change(xrd+"  defaultCompositeDeletePolicy: Foreground\n", "error default-changed x.yaml"),
	})
	t.Run("the witness of such a break is always a composite", func(t *testing.T) {
		for range 20 {
			if kind := change(edit(xrd, ", cold", "")).run(t).Findings[0].Witness.Object["kind"]; kind != "Widget" {
				t.Fatalf("got the kind %v", kind)
			}
		}
	})
}
