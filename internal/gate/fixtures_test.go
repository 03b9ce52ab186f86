package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
)

const widget = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  names:
    kind: Widget
    plural: widgets
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size:
            type: integer
          colour:
            type: string
`

const (
	nameLine    = "  name: widgets.example.com\n"
	scopeLine   = "  scope: Namespaced\n"
	sizeLines   = "          size:\n            type: integer\n"
	colourLines = "          colour:\n            type: string\n"
)

var (
	gadget = strings.NewReplacer("widget", "gadget", "Widget", "Gadget").Replace(widget)
	// narrow has lost a field, wide has gained one, and dumped has a server-side field.
	narrow = edit(widget, colourLines, "")
	wide   = widget + "          shape:\n            type: string\n"
	dumped = edit(widget, nameLine, nameLine+"  uid: abc\n")
	broken = edit(widget, "type: integer", "type: a: b")
	patch  = upTo("  group:") + "  conversion:\n    strategy: Webhook\n"
)

// edit replaces each old text, which must be there, with the new one that follows it.
func edit(text string, oldAndNew ...string) string {
	for pair := range slices.Chunk(oldAndNew, 2) {
		before, after, ok := strings.Cut(text, pair[0])
		if !ok {
			panic("the fixture lacks " + pair[0])
		}
		text = before + pair[1] + after
	}
	return text
}

// upTo returns the widget's text before a part of it.
func upTo(part string) string {
	head, _, _ := strings.Cut(widget, part)
	return head
}

func bundle(documents ...string) string {
	return strings.Join(documents, "---\n")
}

func guarded(text string) string {
	return "{{- if .Values.enabled }}\n" + text + "{{- end }}\n"
}

// files is a tree in memory. Content that starts with linkTo makes a symlink.
type files map[string]string

const linkTo = "-> "

func (f files) List(context.Context) (entries []source.Entry, _ error) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		content, isLink := strings.CutPrefix(f[name], linkTo)
		entries = append(entries, source.Entry{Path: name, Hash: source.BlobHash([]byte(content)), Size: int64(len(content)), Symlink: isLink})
	}
	return entries, nil
}

func (f files) Read(_ context.Context, entry source.Entry) ([]byte, error) {
	return []byte(strings.TrimPrefix(f[entry.Path], linkTo)), nil
}

// watched notes each read of a tree, and can make it fail.
type watched struct {
	source.Tree
	onRead func(path string) error

	mutex sync.Mutex
	reads []string
}

func (w *watched) Read(ctx context.Context, entry source.Entry) ([]byte, error) {
	w.mutex.Lock()
	w.reads = append(w.reads, entry.Path)
	w.mutex.Unlock()
	if w.onRead != nil {
		if err := w.onRead(entry.Path); err != nil {
			return nil, err
		}
	}
	return w.Tree.Read(ctx, entry)
}

// scenario is a change with all that a run should say about it.
type scenario struct {
	old, new, released files
	config             string
	paths              []string

	crds int
	// want has "severity rule file" for each finding, and skipped "file: reason" or the start of that.
	want, skipped []string
}

func (s scenario) run(t *testing.T) *finding.Result {
	t.Helper()
	settings, err := policy.Single(policy.Source{Name: policy.DefaultFile, Data: []byte(s.config)})
	if err != nil {
		t.Fatal(err)
	}
	options := Options{Old: s.old, New: s.new, Policy: settings, Paths: s.paths, DefaultExcludes: true}
	if s.released != nil {
		options.Released, options.ReleaseName = s.released, "v1.0.0"
	}
	return mustRun(t, options)
}

func mustRun(t *testing.T, options Options) *finding.Result {
	t.Helper()
	result, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			result := s.run(t)
			expectFindings(t, result, s.want...)
			if result.CRDs != s.crds {
				t.Errorf("got %d CRDs, want %d", result.CRDs, s.crds)
			}
			if !slices.EqualFunc(result.Skipped, s.skipped, func(got finding.Skipped, want string) bool {
				return strings.HasPrefix(got.File+": "+got.Reason, want)
			}) {
				t.Errorf("skipped %q, want %q", result.Skipped, s.skipped)
			}
		})
	}
}

func expectFindings(t *testing.T, result *finding.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprint(f.Severity, " ", f.Rule, " ", f.At().File))
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%+v", diff, result.Findings)
	}
}
