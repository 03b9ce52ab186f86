package helm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/sprig/v3"
)

const metadata = "apiVersion: v2\nname: op\nversion: 1.0.0\n"

func chartOf(files map[string]string) *Chart {
	c := &Chart{}
	if files["Chart.yaml"] == "" {
		files["Chart.yaml"] = metadata
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		c.Files = append(c.Files, File{Name: name, Path: "deploy/" + name, Data: []byte(files[name])})
	}
	return c
}

// printing returns a chart whose one CRD has the output of some actions in a block of text.
func printing(actions string) map[string]string {
	return map[string]string{"templates/a.yaml": `{{ define "out" }}` + actions + `{{ end }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
out: |{{ include "out" . | nindent 2 }}`}
}

func install(t *testing.T, files map[string]string) *Release {
	t.Helper()
	outcome, err := Render(t.Context(), Upgrade{New: chartOf(files)}, DefaultLimits)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.New
}

func printed(t *testing.T, files map[string]string) string {
	t.Helper()
	release := install(t, files)
	if len(release.CRDs) != 1 {
		t.Fatalf("got %+v", release)
	}
	_, out, _ := strings.Cut(release.CRDs[0].Text, "out: |")
	return strings.TrimSpace(out)
}

func TestLimits(t *testing.T) {
	const endless = `{{ range until 9999 }}{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}{{ end }}`
	for want, test := range map[string]struct {
		actions string
		limits  Limits
	}{
		"time limit of 0.3 s":     {endless, Limits{Time: 300 * time.Millisecond, Memory: 1 << 30, Output: 1 << 20}},
		"memory limit of 128 MiB": {`{{ $s := "x" }}{{ range until 28 }}{{ $s = print $s $s }}{{ end }}` + endless, Limits{Time: time.Minute, Memory: 128 << 20, Output: 1 << 20}},
		"output limit of 1 MiB":   {`{{ repeat 1100000 "x" }}`, Limits{Time: time.Minute, Memory: 1 << 30, Output: 1 << 20}},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := Render(t.Context(), Upgrade{New: chartOf(printing(test.actions))}, test.limits)
			if _, ok := errors.AsType[LimitError](err); !ok || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
	t.Run("output under the limit", func(t *testing.T) {
		outcome, err := Render(t.Context(), Upgrade{New: chartOf(printing(`{{ repeat 1000000 "x" }}`))}, Limits{Time: time.Minute, Memory: 1 << 30, Output: 1 << 20})
		if err != nil || !outcome.New.Renders() {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a cancelled run is not the chart's fault", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := Render(ctx, Upgrade{New: chartOf(printing(endless))}, DefaultLimits); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestTheChildHasNoEnvironment(t *testing.T) {
	t.Setenv("CRDGATE_TEST_VALUE", "x")
	child, err := command(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	// Windows starts no program without SYSTEMROOT.
	if env := slices.DeleteFunc(child.Environ(), func(v string) bool { return strings.HasPrefix(v, "SYSTEMROOT=") }); len(env) > 0 {
		t.Errorf("the child gets %q", env)
	}
	if failure := install(t, printing(`{{ env "CRDGATE_TEST_VALUE" }}`)).Failure; !strings.Contains(failure, `"env" not defined`) {
		t.Errorf("got %q", failure)
	}
}

func TestTemplatesReachNothingOutsideTheChart(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) }))
	defer server.Close()
	outside := filepath.Join(t.TempDir(), "outside.txt")
	if err := os.WriteFile(outside, []byte("outside"), 0o600); err != nil {
		t.Fatal(err)
	}
	files := printing(fmt.Sprintf(`[{{ getHostByName "localhost" }}][{{ .Files.Get %q }}][{{ .Files.Get "in.txt" }}][{{ lookup "v1" "Secret" "default" "a" }}]`, outside))
	files["in.txt"] = "inside"
	files["values.schema.json"] = fmt.Sprintf(`{"$ref": %q}`, server.URL+"/schema.json")
	if got := printed(t, files); got != "[][][inside][map[]]" {
		t.Errorf("got %s", got)
	}
}

func TestOutputDoesNotVary(t *testing.T) {
	actions := `{{ $d := dict "a" 1 "b" 2 "c" 3 "d" 4 "e" 5 "f" 6 "g" 7 "h" 8 }}{{ keys $d }} {{ values $d }}
{{ randAlpha 9 }} {{ randAlphaNum 9 }} {{ randAscii 9 }} {{ randNumeric 9 }} {{ randInt 0 1000000 }} {{ randBytes 9 }} {{ uuidv4 }} {{ shuffle "abcdefghij" }}
{{ now }} {{ date "15:04:05.000000" "" }} {{ dateInZone "15:04:05.000000" now "Asia/Tokyo" }} {{ htmlDate now }} {{ ago 0 }} {{ durationRound now }}
{{ htpasswd "a" "b" }} {{ encryptAES "key" "text" }} {{ encryptAES "key" "text" | decryptAES "key" }} {{ genPrivateKey "rsa" }}
{{ $ca := genCA "a" 1 }}{{ $ca.Cert }} {{ (genSignedCert "b" nil (list "b") 1 $ca).Key }} {{ (genSelfSignedCert "c" nil nil 1).Cert }}
{{ (genSignedCert "b" nil nil 1 (buildCustomCert ($ca.Cert | b64enc) ($ca.Key | b64enc))).Cert }}`
	if first, second := printed(t, printing(actions)), printed(t, printing(actions)); first != second || !strings.Contains(first, "BEGIN CERTIFICATE") {
		t.Errorf("first:\n%s\nsecond:\n%s", first, second)
	}
	for name := range repeatableFunctions() {
		if sprig.TxtFuncMap()[name] == nil {
			t.Errorf("Helm has no function %s to replace", name)
		}
	}
}

func TestCapabilitiesAreThoseOfACluster(t *testing.T) {
	for _, test := range []struct{ kubeVersion, api, want string }{
		{"", "apiextensions.k8s.io/v1/CustomResourceDefinition", "true"},
		{"", "v1/Secret", "true"},
		{"", "apiextensions.k8s.io/v1beta1", "false"},
		{"", "monitoring.coreos.com/v1", "false"},
		{"<1.22.0-0", "apiextensions.k8s.io/v1beta1", "true"},
		{"<1.21.0-0", "policy/v1", "false"},
		{">=1.50.2", "policy/v1", "true"},
	} {
		files := printing(fmt.Sprintf(`{{ .Capabilities.APIVersions.Has %q }}`, test.api))
		files["Chart.yaml"] = metadata + fmt.Sprintf("kubeVersion: %q\n", test.kubeVersion)
		if got := printed(t, files); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestAFailureNamesTheFileAndIsShort(t *testing.T) {
	failure := install(t, map[string]string{
		"charts/folder/Chart.yaml":       "apiVersion: v2\nname: sub\nversion: 1.0.0\n",
		"charts/folder/templates/a.yaml": "\n{{ fail (repeat 5000 \"long\\n\") }}",
	}).Failure
	if !strings.Contains(failure, "deploy/charts/folder/templates/a.yaml:2") || len(failure) > 2*maxFailureLength || strings.Contains(failure, "\n") {
		t.Errorf("got %q", failure)
	}
}
