package manifest

// missingPart returns "names" or "versions" if a document without it is a broken CRD, and "" if it may be a patch
// or a test's assertion. No patch needs to repeat the group and the scope, which cannot change.
func missingPart(crd *node) string {
	spec := crd.at("spec")
	given := func(key string) bool { return spec.child(key) != nil }
	hasSchema := crd.holds(func(n *node) bool { return n.kind == mappingNode && n.has("openAPIV3Schema") })
	mayOnlySelect := nameOf(crd) != "" && (crd.has("status") || given("conversion") || given("preserveUnknownFields"))
	hasBody := hasSchema || given("names") && (given("versions") || !mayOnlySelect)
	switch {
	case !given("group") || !given("scope") || !hasBody:
		return ""
	case !spec.has("names"):
		return "names"
	}
	return "versions"
}
