package gate

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/rules"
)

// corpusDir holds real manifests from public repositories, which are not part of the project.
const corpusDir = "../../../shared/corpus"

func openCorpus(t *testing.T) fs.FS {
	t.Helper()
	if _, err := os.Stat(corpusDir); err != nil {
		t.Skip("the corpus is not beside the project")
	}
	return os.DirFS(corpusDir)
}

// corpusTree returns the files below a folder of the corpus, unpacked. A missing folder has none.
func corpusTree(t *testing.T, corpus fs.FS, dir string) files {
	t.Helper()
	tree := files{}
	err := fs.WalkDir(corpus, dir, func(name string, item fs.DirEntry, err error) error {
		if err != nil || item.IsDir() {
			return err
		}
		data, err := fs.ReadFile(corpus, name)
		name, isPacked := strings.CutSuffix(name, ".gz")
		if err == nil && isPacked {
			data, err = gunzip(data)
		}
		tree[strings.TrimPrefix(name, dir+"/")] = string(data)
		return err
	})
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return tree
}

func gunzip(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

var (
	withoutCRDs = []string{
		"kustomize-patches", "json6902-patches", "placeholders", "test-assertions", "mentions-only", "crossplane-xrd",
		"helm-templated/cert-manager--crd.template.header.yaml",
		"v1beta1-no-schema/operator-sdk--_.yaml", // has no version
	}
	// crdCounts has the files that hold more than one.
	crdCounts = map[string]int{
		"anchors/helm-stable--custom-resource-definitions.yaml": 4,
		"helm-templated/metallb--crds.yaml":                     9,
		"install-bundles/metallb--metallb-native.yaml":          9,
		"lists/hive--saas-template.yaml":                        21,
		"lists/libcalico-go--crds.yaml":                         17,
		"lists/sbctl--custom-resource-definitions.json":         32,
	}
	// trulyInvalid has the lines for which an API server refuses a file.
	trulyInvalid = map[string][]int{
		"cluster-dumps/argo-cd--crd-v1-healthy.yaml":                        {16, 19}, // preserveUnknownFields in v1, and no schema
		"helm-templated/cert-manager--crd-certificaterequests.v1beta1.yaml": {52},     // version is not the first of versions
		"json/kubernetes-client--valid-crd-jsonschemapropsorarray.json":     {38},     // items is a list
	}
)

func TestWildFiles(t *testing.T) {
	tree := corpusTree(t, openCorpus(t), "wild")
	delete(tree, "INDEX.tsv")
	for name, content := range tree {
		t.Run(name, func(t *testing.T) {
			result := mustRun(t, Options{New: files{name: content}})
			want := max(crdCounts[name], 1)
			if slices.Contains(withoutCRDs, path.Dir(name)) || slices.Contains(withoutCRDs, name) {
				want = 0
				expectFindings(t, result)
			}
			if result.CRDs != want {
				t.Errorf("got %d CRDs, want %d", result.CRDs, want)
			}
			for _, f := range result.Findings {
				if f.Category == finding.Unchecked || f.Category == finding.Invalid && !slices.Contains(trulyInvalid[name], f.Line) {
					t.Errorf("line %d: %s: %s", f.Line, f.Rule, f.Message)
				}
			}
		})
	}
}

func isHarmless(kind string) bool {
	return strings.HasPrefix(kind, "description.") ||
		slices.Contains([]string{"metadata", "status-stub", "order-only", "formatting-or-other-documents-only", "crd.moved"}, kind)
}

func TestHistory(t *testing.T) {
	corpus := openCorpus(t)
	index, err := fs.ReadFile(corpus, "history/INDEX.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		columns := strings.Split(row, "\t")
		folder, kinds := columns[0], strings.Split(columns[4], ",")
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			result := mustRun(t, Options{
				Old: corpusTree(t, corpus, "history/"+folder+"/old"),
				New: corpusTree(t, corpus, "history/"+folder+"/new"),
			})
			if result.CRDs == 0 {
				t.Error("no CRD was found")
			}
			mayBreak := slices.ContainsFunc(kinds, func(kind string) bool { return !isHarmless(kind) })
			for _, f := range result.Findings {
				if f.Rule == rules.CheckFailed.Name || f.Rule == rules.FileUnreadable.Name || isBreak(f) && !mayBreak {
					t.Errorf("%s:%d: %s: %s", f.File, f.Line, f.Rule, f.Message)
				}
			}
		})
	}
}
