//go:build linux

package benchmark

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdgate/crdgate/internal/test/repotest"
)

// clone is that of a public repository, in which a benchmark can check out commits.
type clone struct {
	b      *testing.B
	folder string
}

// cloneOf looks for the repository in the folder that CRDGATE_CLONES names.
func cloneOf(b *testing.B, name string) clone {
	original := filepath.Join(os.Getenv("CRDGATE_CLONES"), name)
	if _, err := os.Stat(original); err != nil {
		b.Skipf("CRDGATE_CLONES names no folder with a clone called %s", name)
	}
	c := clone{b, b.TempDir()}
	c.git("clone", "--quiet", "--shared", "--no-checkout", original, ".")
	return c
}

func (c clone) git(args ...string) string {
	output, err := exec.CommandContext(c.b.Context(), "git", append([]string{"-C", c.folder}, args...)...).Output()
	if err != nil {
		c.b.Fatalf("git %q: %v", args, err)
	}
	return string(output)
}

type commit struct {
	clone
	hash string
}

// lastCommits returns those up to a revision, and to the end of August 2026, that change a folder.
func (c clone) lastCommits(count int, revision, folder string) (commits []commit) {
	for hash := range strings.FieldsSeq(c.git("log", "--first-parent", "--format=%H", "--until=2026-09-01T00:00:00Z", "-n", strconv.Itoa(count), revision, "--", folder)) {
		commits = append(commits, commit{c, hash})
	}
	return commits
}

// checkEach reports the median and the slowest of some commits.
func checkEach(b *testing.B, crdgate string, commits []commit, flags ...string) {
	var m meter
	for b.Loop() {
		for _, c := range commits {
			c.git("checkout", "--quiet", "--force", c.hash)
			b.Chdir(c.folder)
			m.run(b, append([]string{crdgate, "check", "--fetch=false", "--base", "HEAD^"}, flags...))
		}
	}
	m.report(b)
	b.ReportMetric(slices.Max(m.seconds), "slowest-s")
}

// sample has ten projects, with the revision and the folder of their CRDs.
var sample = []struct{ name, revision, folder string }{
	{"cass-operator", "HEAD", "config/crd/bases"},
	{"cloudnative-pg", "HEAD", "config/crd/bases"},
	{"external-secrets", "HEAD", "config/crds/bases"},
	{"gateway-api", "HEAD", "config/crd"},
	{"grafana-operator", "HEAD", "config/crd/bases"},
	{"jobset", "v0.12.0", "config/components/crd/bases"},
	{"keda", "HEAD", "config/crd/bases"},
	{"kueue", "HEAD", "config/components/crd/bases"},
	{"redis-operator", "HEAD", "config/crd/bases"},
	{"source-controller", "HEAD", "config/crd/bases"},
}

func BenchmarkCommits(b *testing.B) {
	crdgate := build(b)
	b.Run("sample", func(b *testing.B) {
		var commits []commit
		for _, project := range sample {
			commits = append(commits, cloneOf(b, project.name).lastCommits(10, project.revision, project.folder)...)
		}
		checkEach(b, crdgate, commits)
	})
	b.Run("gateway", func(b *testing.B) {
		checkEach(b, crdgate, cloneOf(b, "gateway").lastCommits(20, "9846ef754", "charts/gateway-helm/charts/crds/crds/generated"))
	})
	b.Run("gateway-released", func(b *testing.B) {
		config := filepath.Join(repotest.Write(b, map[string]string{"config.yaml": "released: v*"}), "config.yaml")
		checkEach(b, crdgate, []commit{{cloneOf(b, "gateway"), "9846ef754"}}, "--config", config)
	})
	b.Run("openshift-networks", func(b *testing.B) {
		const file = ":operator/v1/zz_generated.crd-manifests/0000_70_network_01_networks.crd.yaml"
		b.Chdir(cloneOf(b, "api").folder)
		measure(b, crdgate, "diff", "e1deb8941^"+file, "e1deb8941"+file)
	})
	b.Run("replay", func(b *testing.B) {
		b.Chdir(cloneOf(b, "jobset").folder)
		measure(b, crdgate, "replay", "-n", "50", "v0.12.0")
	})
}

func measure(b *testing.B, command ...string) {
	var m meter
	for b.Loop() {
		m.run(b, command)
	}
	m.report(b)
}
