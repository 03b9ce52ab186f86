package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

var invalidRules = []*Rule{crdInvalid, yamlMisread, celTooNew}

var crdInvalid = &Rule{
	Name: "crd-invalid", Category: finding.Invalid, Severity: finding.Error,
	Summary: "The API server would refuse to create the CRD.",
	Impact:  "the CRD cannot be installed",
	Help:    "correct it as the message says",
	Details: "The message is that of Kubernetes' own CRD validation, with strict field validation as kubectl asks for it. " +
		"Like the server, it looks at CEL rules only once the schema around them is sound.",
}

var yamlMisread = &Rule{
	Name: "yaml-misread", Category: finding.Invalid, Severity: finding.Error,
	Summary: "kubectl would not read what the author meant.",
	Impact:  "the cluster gets another schema than the one written here",
	Help:    "add quotes, or keep only one copy of the key",
	Details: "kubectl reads YAML 1.1, in which `y`, `n`, `on`, `off`, `yes` and `no` without quotes are booleans, even as keys and in the enum of a string. " +
		"Of a key that is written twice, one value is lost.",
}

var celTooNew = &Rule{
	Name: "cel-too-new", Category: finding.Invalid, Severity: finding.Error,
	Summary: "A CEL expression does not compile on the oldest supported cluster.",
	Impact:  "clusters of that release refuse the CRD",
	Help:    "write the rule without the newer function, or raise kubernetes-version",
	Details: "This is checked only when `kubernetes-version` is set. A release takes a CEL library in new rules one release " +
		"after it gained it, to allow a rollback, and so does this check.\n\n" +
		"It cannot vouch for cost: estimates differ between releases, and crdgate has only those of the release it is built with. " +
		"Nor does it know which schema keywords an older release lacks.",
}

func misreadings(c *crd.CRD) (faults []fault) {
	for _, quirk := range c.Doc.Quirks {
		for _, found := range faultsAt(yamlMisread, c, quirk.Path, quirk.Message) {
			found.Line, found.Source = quirk.Line, c.Doc.Text(quirk.Line)
			faults = append(faults, found)
		}
	}
	if path := (manifest.Path{"apiVersion"}); !c.V1beta1 && c.Doc.APIVersion != v1.SchemeGroupVersion.String() && !c.Hides(path) {
		faults = append(faults, faultsAt(crdInvalid, c, path, fmt.Sprintf("is refused: it is %q, and must be %s", c.Doc.APIVersion, v1.SchemeGroupVersion))...)
	}
	for _, path := range c.Unknown {
		faults = append(faults, faultsAt(crdInvalid, c, path, fmt.Sprintf("is refused: unknown field %q", path[len(path)-1]))...)
	}
	for _, malformed := range c.Malformed {
		if !isTemplated(c, malformed.Path) {
			faults = append(faults, faultsAt(crdInvalid, c, malformed.Path, complaint(c, malformed.Path, malformed.Cause))...)
		}
	}
	return faults
}

func refusals(server *apiserver.Server, c *crd.CRD, oldest apiserver.Release) []fault {
	validate := server.ValidateCRD
	if c.V1beta1 {
		validate = apiserver.ValidateV1beta1
	}
	faults := faultsFromErrors(crdInvalid, c, validate(c.Internal), "")
	for i := range faults {
		if faults[i].Path == ".spec.preserveUnknownFields" && faults[i].Version == "" {
			faults[i].Help = "run `crdgate fix --migrate` on the file, which keeps unknown fields in the way that v1 allows"
		}
	}

	root := field.NewPath("spec", "validation", "openAPIV3Schema")
	var tooNew field.ErrorList
	if c.Spec.Validation != nil {
		tooNew = oldest.Compile(c.Spec.Validation.OpenAPIV3Schema, root)
	}
	for i, version := range c.Spec.Versions {
		if version.Schema != nil {
			root = field.NewPath("spec", "versions").Index(i).Child("schema", "openAPIV3Schema")
			tooNew = append(tooNew, oldest.Compile(version.Schema.OpenAPIV3Schema, root)...)
		}
	}
	for _, found := range faultsFromErrors(celTooNew, c, tooNew, "on Kubernetes "+oldest.String()+", ") {
		if !slices.ContainsFunc(faults, func(other fault) bool { return other.Line == found.Line && other.Rule == crdInvalid.Name }) {
			faults = append(faults, found)
		}
	}
	return faults
}

func faultsFromErrors(rule *Rule, c *crd.CRD, errs field.ErrorList, prefix string) (faults []fault) {
	// Validation walks maps, so its order changes from run to run.
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return cmp.Compare(a.Field, b.Field) })
	for i, err := range errs {
		if isConsequence(c, err) || i > 0 && err.Field == errs[i-1].Field && err.Type == errs[i-1].Type && err.Type == field.ErrorTypeRequired {
			continue
		}
		for _, path := range c.PathsOf(err.Field) {
			if !mayStemFromUnreadable(c, path) {
				faults = append(faults, faultsAt(rule, c, path, complaint(c, path, prefix+describeError(err)))...)
			}
		}
	}
	return faults
}

// isConsequence recognises errors about fields that defaulting derived from others, which have their own error.
func isConsequence(c *crd.CRD, err *field.Error) bool {
	switch err.Field {
	case "spec.version":
		return len(c.Spec.Versions) > 0 && c.Spec.Version == c.Spec.Versions[0].Name
	case "spec.names.singular", "spec.names.listKind":
		return c.Spec.Names.Kind == ""
	}
	return strings.HasPrefix(err.Field, "status.")
}

// mayStemFromUnreadable reports whether an error at path could be due to a part that was left out for not being known.
func mayStemFromUnreadable(c *crd.CRD, path manifest.Path) bool {
	switch {
	case slices.Equal(path, manifest.Path{"metadata", "name"}):
		return c.Obscures(path...) || c.Obscures("spec", "group") || c.Obscures("spec", "names", "plural")
	case crd.Within(path, manifest.Path{"spec", "conversion"}), crd.Within(path, manifest.Path{"spec", "names"}):
		return c.Obscures(path[:2]...)
	}
	if node := c.Places(path)[0].Node; node != nil {
		return slices.ContainsFunc(c.Gaps, func(gap manifest.Path) bool { return crd.Within(gap, node) || crd.Within(node, gap) })
	}
	return c.Obscures(path...)
}

// CEL names the type of self after the clock, and the same input must give the same report.
var generatedTypeName = regexp.MustCompile(`selfType\d+`)

func describeError(err *field.Error) string {
	brief := *err
	switch err.BadValue.(type) {
	case string, apiextensions.ResourceScope, bool, *bool, int, int32, int64, float64:
	default:
		brief.BadValue = field.OmitValueType{} // a whole schema or list of versions
	}
	// What follows the first line is CEL's drawing of the expression.
	body, _, _ := strings.Cut(brief.ErrorBody(), "\n")
	return generatedTypeName.ReplaceAllString(body, "self")
}

// complaint reads on from a finding's path, which leaves out the keyword if that is one of a schema.
func complaint(c *crd.CRD, path manifest.Path, cause string) string {
	if node := c.Places(path)[0].Node; node != nil {
		for _, step := range slices.Backward(path[len(node):]) {
			if strings.Trim(step, "0123456789") != "" {
				return fmt.Sprintf("is refused for its %s: %s", step, cause)
			}
		}
	}
	return "is refused: " + cause
}
