package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdgate/crdgate/internal/test/clustertest"
	"github.com/crdgate/crdgate/internal/test/fixture"
	"github.com/crdgate/crdgate/internal/test/repotest"
)

const secret = "hunter2"

// widgetCluster has widgets whose colour is a secret.
func widgetCluster(count int) *clustertest.Fake {
	return &clustertest.Fake{CRD: fixture.Widget, Count: count, Object: func(i int) map[string]any {
		return map[string]any{
			"apiVersion": "example.com/v1", "kind": "Widget", "metadata": map[string]any{"namespace": "prod", "name": fmt.Sprint("w", i)}, "colour": secret,
		}
	}}
}

func withColour(keyword string) string {
	return fixture.Widget + "            " + keyword + "\n"
}

func runPreflight(t *testing.T, cluster http.Handler, crd string, flags ...string) (code int, stdout, stderr string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "crd.yaml")
	if err := os.WriteFile(file, []byte(crd), 0o600); err != nil {
		t.Fatal(err)
	}
	var out, errs strings.Builder
	code = Main(append([]string{"preflight", "--kubeconfig", clustertest.Kubeconfig(t, cluster), file}, flags...), &out, &errs)
	return code, out.String(), errs.String()
}

func TestPreflightShowsValuesOnlyWhenAsked(t *testing.T) {
	for keyword, constraint := range map[string]string{
		"pattern: ^[a-z]+$": "should match",
		"enum: [red]":       "supported values",
		"format: uuid":      "must be of type uuid",
		"maxLength: 3":      "may not be more than 3",
		`x-kubernetes-validations: [{rule: "self == 'red'", message: must be red}]`:                                         "must be red",
		`x-kubernetes-validations: [{rule: "self == 'red'", messageExpression: "self"}]`:                                    "--verbose",
		`x-kubernetes-validations: [{rule: "self == 'red'", messageExpression: "'it in body should be red, not ' + self"}]`: "--verbose",
		`x-kubernetes-validations: [{rule: "self == 'red'", messageExpression: "'supported values: ' + self"}]`:             "--verbose",
		`x-kubernetes-validations: [{rule: "{'red': true}[self]", message: must be known}]`:                                 "must be known",
		`x-kubernetes-validations: [{rule: "self == 'red'", messageExpression: "self", message: not used}]`:                 "--verbose",
	} {
		for _, format := range []string{"text", "json", "sarif", "markdown", "github"} {
			code, stdout, stderr := runPreflight(t, widgetCluster(1), withColour(keyword), "--format", format)
			if code != 1 || strings.Contains(stdout+stderr, secret) || format == "text" && (!strings.Contains(stdout, "prod/w0") || !strings.Contains(stdout, constraint)) {
				t.Errorf("%s as %s exits with %d:\n%s%s", keyword, format, code, stdout, stderr)
			}
		}
	}
	if _, stdout, _ := runPreflight(t, widgetCluster(1), withColour("enum: [red]"), "--verbose"); !strings.Contains(stdout, secret) {
		t.Errorf("--verbose hides the value:\n%s", stdout)
	}
}

func TestPreflightCountsOnlyUsedBreaksByDefault(t *testing.T) {
	harmless := withColour("maxLength: 20")
	if code, stdout, _ := runPreflight(t, widgetCluster(1), harmless); code != 0 || !strings.Contains(stdout, "1 breaking change hurts none") {
		t.Errorf("exit code %d:\n%s", code, stdout)
	}
	if code, stdout, _ := runPreflight(t, widgetCluster(1), harmless, "--breaks", "all"); code != 1 {
		t.Errorf("with all breaks, exit code %d:\n%s", code, stdout)
	}
}

func TestAcceptingABreakDoesNotAcceptAStoredObject(t *testing.T) {
	for entries, want := range map[string]int{
		"[{crd: widgets.example.com, reason: planned}]":                                                                    1,
		"[{crd: widgets.example.com, reason: planned}, {crd: widgets.example.com, rule: object-refused, reason: planned}]": 0,
	} {
		config := filepath.Join(repotest.Write(t, map[string]string{"config.yaml": "accept: " + entries}), "config.yaml")
		code, stdout, stderr := runPreflight(t, widgetCluster(1), withColour("enum: [red]"), "--config", config)
		if code != want || want == 1 && !strings.Contains(stdout, "error[object-refused]") {
			t.Errorf("with %s, exit code %d:\n%s%s", entries, code, stdout, stderr)
		}
	}
}

func TestPreflightSaysWhatItDidNotCheck(t *testing.T) {
	if _, stdout, _ := runPreflight(t, widgetCluster(1), fixture.Widget); !strings.Contains(stdout, "changes nothing in 1 of the cluster's CRDs") || !strings.Contains(stdout, "Assumed a server-side apply") {
		t.Errorf("for an unchanged CRD:\n%s", stdout)
	}
	empty := &clustertest.Fake{Fault: func(r *http.Request) *metav1.Status {
		if r.Method != http.MethodGet {
			return nil
		}
		return &metav1.Status{Code: http.StatusNotFound, Reason: metav1.StatusReasonNotFound}
	}}
	if _, stdout, _ := runPreflight(t, empty, fixture.Widget); !strings.Contains(stdout, "does not have 1 of the CRDs") {
		t.Errorf("for a new CRD:\n%s", stdout)
	}
}

func TestPreflightRestartsAnExpiredListAndCountsEachObjectOnce(t *testing.T) {
	cluster, expired := widgetCluster(1200), false
	cluster.Fault = func(r *http.Request) *metav1.Status {
		if r.URL.Query().Get("continue") != "1000" || expired {
			return nil
		}
		expired = true
		return &metav1.Status{Code: http.StatusGone, Reason: metav1.StatusReasonExpired}
	}
	code, stdout, stderr := runPreflight(t, cluster, withColour("enum: [red]"))
	if code != 1 || !expired || strings.Count(stdout, "error[object-refused]") != 1 || !strings.Contains(stdout, "in all: 1200 objects") ||
		!strings.Contains(stdout, "Checked 1200 objects") || !strings.Contains(stderr, "checking widgets.v1.example.com: 500 of 1200") {
		t.Errorf("exit code %d:\n%s%s", code, stdout, stderr)
	}

	var result struct {
		Findings []struct {
			MoreObjects int `json:"more_objects"`
		}
	}
	_, stdout, _ = runPreflight(t, cluster, withColour("enum: [red]"), "--format", "json")
	unnamed := 0
	err := json.Unmarshal([]byte(stdout), &result)
	for _, f := range result.Findings {
		unnamed += f.MoreObjects
	}
	if err != nil || len(result.Findings) != 1+1000 || unnamed != 200 {
		t.Errorf("got %d findings and %d more objects: %v", len(result.Findings), unnamed, err)
	}
}

func TestPreflightNeverPassesWhatItCouldNotAsk(t *testing.T) {
	isList := func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/widgets") }
	isLaterPage := func(r *http.Request) bool { return r.URL.Query().Has("continue") }
	isDryRun := func(r *http.Request) bool { return r.Method == http.MethodPatch }
	for name, test := range map[string]struct {
		fails      func(*http.Request) bool
		code, exit int
		message    string
	}{
		"no credentials":          {func(*http.Request) bool { return true }, http.StatusUnauthorized, 2, "Unauthorized"},
		"no access to the CRD":    {func(r *http.Request) bool { return !isList(r) }, http.StatusForbidden, 2, "cannot get resource"},
		"no access to objects":    {isList, http.StatusForbidden, 2, "cannot list resource"},
		"a failed page":           {isLaterPage, http.StatusInternalServerError, 2, "etcd is unavailable"},
		"tokens always expire":    {isLaterPage, http.StatusGone, 2, "the token is too old"},
		"a failed dry run":        {isDryRun, http.StatusInternalServerError, 2, "failed calling webhook"},
		"an admission policy":     {isDryRun, http.StatusForbidden, 1, "admission webhook denied the request"},
		"the server's own reason": {isDryRun, http.StatusUnprocessableEntity, 1, "too costly on this release"},
	} {
		cluster := widgetCluster(600)
		cluster.Fault = func(r *http.Request) *metav1.Status {
			if !test.fails(r) {
				return nil
			}
			return &metav1.Status{Code: int32(test.code), Message: test.message}
		}
		if code, stdout, stderr := runPreflight(t, cluster, withColour("maxLength: 20")); code != test.exit || !strings.Contains(stdout+stderr, test.message) {
			t.Errorf("%s: exit code %d:\n%s%s", name, code, stdout, stderr)
		}
	}
	if code, _, stderr := runPreflight(t, http.NotFoundHandler(), fixture.Widget); code != 2 {
		t.Errorf("with something else than an API server, exit code %d: %s", code, stderr)
	}
	if code, _, stderr := runPreflight(t, widgetCluster(0), "kind: ConfigMap\n"); code != 2 {
		t.Errorf("without a CRD, exit code %d: %s", code, stderr)
	}
	if code, _, stderr := runPreflight(t, widgetCluster(0), fixture.Widget, "--context", "other"); code != 2 || !strings.Contains(stderr, "other") {
		t.Errorf("with an unknown context, exit code %d: %s", code, stderr)
	}
}

func TestNoAcceptEntryHidesTheClustersRefusal(t *testing.T) {
	config := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(config, []byte("accept: [{crd: '*', reason: agreed}]\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cluster := widgetCluster(0)
	cluster.Fault = func(r *http.Request) *metav1.Status {
		if r.Method != http.MethodPatch {
			return nil
		}
		return &metav1.Status{Code: http.StatusUnprocessableEntity, Message: `spec.scope: Invalid value: "Cluster": field is immutable`}
	}
	code, stdout, _ := runPreflight(t, cluster, fixture.Edit(fixture.Widget, "Namespaced", "Cluster"), "--config", config)
	if code != 1 || strings.Count(stdout, "error[crd-update-refused]") != 1 {
		t.Errorf("exit code %d:\n%s", code, stdout)
	}
}

// A cluster keeps preserveUnknownFields: true from the days of v1beta1 when the file omits the key, and then takes no default.
func TestPreflightKnowsWhatALegacyCRDKeepsWithoutADryRun(t *testing.T) {
	cluster := widgetCluster(0)
	cluster.CRD = fixture.Edit(fixture.Widget, fixture.ScopeLine, fixture.ScopeLine+"  preserveUnknownFields: true\n")
	cluster.Fault = func(r *http.Request) *metav1.Status {
		if r.Method != http.MethodPatch {
			return nil
		}
		return &metav1.Status{Code: http.StatusForbidden, Message: "cannot patch resource"}
	}
	defaulted := withColour("default: red")
	if code, stdout, _ := runPreflight(t, cluster, defaulted); code != 1 || !strings.Contains(stdout, "in order to use defaults") || !strings.Contains(stdout, "Judged locally") {
		t.Errorf("exit code %d:\n%s", code, stdout)
	}
	cleared := fixture.Edit(defaulted, fixture.ScopeLine, fixture.ScopeLine+"  preserveUnknownFields: false\n")
	if code, stdout, _ := runPreflight(t, cluster, cleared); code != 0 {
		t.Errorf("with an explicit false, exit code %d:\n%s", code, stdout)
	}
}

func TestPreflightKnowsTheNamesThatTheClusterHasGiven(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", &clustertest.Fake{Fault: func(r *http.Request) *metav1.Status {
		if r.Method != http.MethodGet {
			return nil
		}
		return &metav1.Status{Code: http.StatusNotFound, Reason: metav1.StatusReasonNotFound}
	}})
	for path, answer := range map[string]string{
		"/apis/example.com":    `{"versions": [{"version": "v1"}]}`,
		"/apis/example.com/v1": `{"resources": [{"name": "gadgets", "singularName": "gadget", "kind": "Gadget", "shortNames": ["g"]}]}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) })
	}
	for short, want := range map[string]int{"g": 1, "w": 0} {
		code, stdout, stderr := runPreflight(t, mux, fixture.Edit(fixture.Widget, "    plural:", "    shortNames: ["+short+"]\n    plural:"))
		if code != want || strings.Contains(stdout, "which gadgets.example.com has in the cluster") != (want == 1) {
			t.Errorf("the short name %s exits with %d:\n%s%s", short, code, stdout, stderr)
		}
	}
}

func TestPreflightShowsNoKeyAndNoValueInAnyPosition(t *testing.T) {
	const text, rule = "{type: string}", `x-kubernetes-validations: [{rule: "false", messageExpression: "'x in body should ' + self.map(k, k)[0]"}]`
	for name, test := range map[string]struct{ before, after, value string }{
		"a map's value":     {"{type: object, additionalProperties: " + text + "}", "{type: object, additionalProperties: {type: string, maxLength: 1}}", `{"MARK": "MARK"}`},
		"a map's key":       {"{type: object, additionalProperties: " + text + "}", "{type: object, maxProperties: 9, additionalProperties: " + text + ", " + rule + "}", `{"MARK": "a"}`},
		"an unknown field":  {"{type: object, x-kubernetes-preserve-unknown-fields: true}", "{type: object}", `{"MARK": {"MARK": "MARK"}}`},
		"a field in a map":  {"{type: object, additionalProperties: {type: object, properties: {a: " + text + "}}}", "{type: object, additionalProperties: {type: object}}", `{"MARK": {"a": "MARK"}}`},
		"a default in it":   {"{type: object, additionalProperties: {type: object, properties: {a: " + text + "}}}", "{type: object, additionalProperties: {type: object, properties: {a: {type: string, default: b}}}}", `{"MARK": {}}`},
		"a duplicate":       {"{type: array, items: " + text + "}", "{type: array, x-kubernetes-list-type: set, items: " + text + "}", `["MARK", "MARK"]`},
		"another type":      {text, "{type: integer}", `"MARK"`},
		"a branch":          {text, "{type: string, anyOf: [{format: uuid}, {enum: [a]}]}", `"MARK"`},
		"a number":          {"{type: integer}", "{type: integer, maximum: 5, multipleOf: 2}", "7654321"},
		"a rule that fails": {text, `{type: string, maxLength: 99, x-kubernetes-validations: [{rule: "int(self) > 0 && timestamp(self) > timestamp(0)"}]}`, `"MARK"`},
	} {
		cluster := widgetCluster(1)
		cluster.CRD = fixture.Widget + "          data: " + test.before + "\n"
		cluster.Object = func(int) (object map[string]any) {
			_ = utiljson.Unmarshal([]byte(`{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "data": `+test.value+"}"), &object)
			return object
		}
		for _, format := range []string{"text", "json", "sarif", "markdown", "github"} {
			_, stdout, stderr := runPreflight(t, cluster, fixture.Widget+"          data: "+test.after+"\n", "--format", format)
			if all := stdout + stderr; strings.Contains(all, "MARK") || strings.Contains(all, "7654321") || !strings.Contains(all, "object-") {
				t.Errorf("%s as %s:\n%s", name, format, all)
			}
		}
	}
}

func TestPreflightCallsABreakUnusedOnlyWithEvidence(t *testing.T) {
	const set, atomic = "{type: array, items: {type: string}, x-kubernetes-list-type: set}", "{type: array, items: {type: string}}"
	const immutable = `{type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}`
	for name, test := range map[string]struct {
		before, after string
		value         any
		managers      []string
		counts        bool
	}{
		"two managers share a list":  {set, atomic, []any{"a", "b"}, []string{"a", "b"}, true},
		"one has it":                 {set, atomic, []any{"a", "b"}, []string{"a"}, false},
		"a default that nobody owns": {"{type: string, default: a}", "{type: string, default: b}", "a", nil, true},
		"a value that was written":   {"{type: string, default: a}", "{type: string, default: b}", "a", []string{"a"}, false},
		"a field becomes immutable":  {"{type: string}", immutable, "a", []string{"a"}, true},
		"one that no object has":     {"{type: string}", immutable, nil, nil, false},
	} {
		cluster := widgetCluster(1)
		cluster.CRD = fixture.Widget + "          data: " + test.before + "\n"
		cluster.Object = func(int) map[string]any {
			var entries []any
			for _, manager := range test.managers {
				entries = append(entries, map[string]any{"manager": manager, "apiVersion": "example.com/v1", "fieldsV1": map[string]any{"f:data": map[string]any{}}})
			}
			object := map[string]any{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": map[string]any{"name": "a", "managedFields": entries}}
			if test.value != nil {
				object["data"] = test.value
			}
			return object
		}
		_, stdout, _ := runPreflight(t, cluster, fixture.Widget+"          data: "+test.after+"\n")
		if strings.Contains(stdout, "hurts none") == test.counts || strings.Contains(stdout, "1 of Widget") == test.counts {
			t.Errorf("%s:\n%s", name, stdout)
		}
	}
}

func TestPreflightGoesOnPastAWebhookAndShowsWarnings(t *testing.T) {
	cluster := widgetCluster(1)
	cluster.CRD += withWebhook
	cluster.Fault = func(r *http.Request) *metav1.Status {
		if !strings.HasSuffix(r.URL.Path, "/widgets") {
			return nil
		}
		return &metav1.Status{Code: http.StatusInternalServerError, Message: "conversion webhook for Widget failed: " + secret}
	}
	warning := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Warning", `299 - "unrecognized format"`)
		cluster.ServeHTTP(w, r)
	})
	code, stdout, _ := runPreflight(t, warning, withColour("maxLength: 20")+withWebhook)
	for _, text := range []string{"error[objects-unlisted]", "error[bound-tightened]", "warns of widgets.example.com: unrecognized format", "can be rolled back"} {
		if code != 1 || !strings.Contains(stdout, text) || strings.Contains(stdout, secret) {
			t.Errorf("want %q, and got the exit code %d:\n%s", text, code, stdout)
		}
	}
}
