package pairing

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crdgate/crdgate/internal/crdfile"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
	"github.com/crdgate/crdgate/internal/test/fixture"
)

// matched is all that Match says about a change.
type matched struct {
	Matched[struct{}]
	pairs []Pair
}

func match(t testing.TB, before, after source.Memory) (m matched) {
	t.Helper()
	settings := &policy.Policy{}
	diff, err := source.OpenDiff(t.Context(), source.Side{Tree: before}, source.Side{Tree: after}, source.Scope{Filter: settings, DefaultExcludes: true})
	if err != nil {
		t.Fatal(err)
	}
	old, now := inventory.OfChange(diff, settings, inventory.Builds{})
	m.Matched, err = Match(t.Context(), old, now, func(Pair, inventory.Documents) (struct{}, error) { return struct{}{}, nil }, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, compared := range m.Pairs {
		m.pairs = append(m.pairs, compared.Pair)
	}
	return m
}

func (p Pair) isSurvivor() bool { return p.Relation == finding.ClosestCopyLeft }

func (p Pair) isNewCopy() bool {
	return p.Relation == finding.NewCopyBeside || p.Relation == finding.NewCopyElsewhere
}

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"

var (
	narrow = fixture.Edit(fixture.Widget, fixture.ColourLines, "")

	randomPaths = []string{
		"crds/a.yaml", "crds/b.yaml", "config/crd/a.yaml", "chart/templates/a.yaml", "op/v1.9/a.yaml", "op/v1.10/a.yaml", "op/v2.0/a.yaml",
		"test/e2e/a.yaml", "docs/a.yaml", "vendor/a.yaml", "crds/a.yaml.in",
	}
	randomDocuments = []string{
		fixture.Widget, fixture.Widget, narrow, narrow, fixture.Widget + "          shape: {type: string}\n", fixture.AsGadget(fixture.Widget),
		fixture.UpTo("  group:") + fixture.ScopeLine, fixture.Edit(fixture.Widget, "type: integer", "type: a: b"), "kind: ConfigMap\n",
	}
)

func randomFile(random *rand.Rand) string {
	if random.IntN(15) == 0 {
		return lfsPointer
	}
	documents := make([]string, 1+random.IntN(5)/3+random.IntN(6)/5)
	for i := range documents {
		documents[i] = randomDocuments[random.IntN(len(randomDocuments))]
	}
	return fixture.Bundle(documents...)
}

// randomChange writes, deletes, moves and copies some files of a random tree.
func randomChange(random *rand.Rand) (before, after source.Memory) {
	anyPath := func() string { return randomPaths[random.IntN(len(randomPaths))] }
	before = source.Memory{}
	for range random.IntN(5) {
		before[anyPath()] = randomFile(random)
	}
	after = maps.Clone(before)
	for range 1 + random.IntN(3) {
		existing := slices.Sorted(maps.Keys(after))
		if len(existing) == 0 || random.IntN(3) == 0 {
			after[anyPath()] = randomFile(random)
			continue
		}
		from := existing[random.IntN(len(existing))]
		content := after[from]
		if random.IntN(3) > 0 {
			delete(after, from)
		}
		if random.IntN(3) > 0 {
			after[anyPath()] = content
		}
	}
	return before, after
}

func isRead(name string) bool {
	return source.IsManifestName(name) && !strings.HasPrefix(name, "vendor/")
}

func parsed(tree source.Memory, name string) *crdfile.File {
	return crdfile.Parse(name, []byte(tree[name]))
}

func (m matched) isSkipped(name string) bool {
	return slices.ContainsFunc(m.Skipped, func(s finding.Skipped) bool { return s.File == name && s.Reason != "" })
}

func (m matched) isUnreadable(name string) bool {
	return slices.ContainsFunc(m.Diagnostics, func(d finding.Diagnostic) bool { return d.Rule == "file-unreadable" && d.At().File == name })
}

func isAt(c *entry, name string, index int) bool {
	return c != nil && c.File.Path == name && c.Index == index
}

// unaccounted returns what Match leaves unsaid about a changed file.
func (m matched) unaccounted(before, after source.Memory, name string) (faults []string) {
	old, now := parsed(before, name), parsed(after, name)
	if !isRead(name) {
		if _, stays := after[name]; (now.Mentions || !stays && old.Mentions) && !m.isSkipped(name) {
			faults = append(faults, "it is not read, and not listed as skipped")
		}
		return faults
	}
	for i, doc := range now.Documents {
		isUntouched := slices.ContainsFunc(m.Unpaired, func(c *entry) bool { return c.File.Path == name && c.Digest == doc.Digest() })
		if !isUntouched && !slices.ContainsFunc(m.pairs, func(p Pair) bool { return !p.isSurvivor() && isAt(p.New, name, i) }) {
			faults = append(faults, fmt.Sprint("its new CRD ", i, " is neither compared nor new"))
		}
	}
	for i, doc := range old.Documents {
		isStillThere := slices.ContainsFunc(now.Documents, func(other *manifest.Document) bool { return other.Digest() == doc.Digest() })
		isExcused := slices.ContainsFunc(m.Unpaired, func(c *entry) bool { return isAt(c, name, i) }) && (isStillThere || m.isUnreadable(name))
		if !isExcused && !slices.ContainsFunc(m.pairs, func(p Pair) bool { return !p.isNewCopy() && isAt(p.Old, name, i) }) {
			faults = append(faults, fmt.Sprint("its old CRD ", i, " is neither compared nor deleted"))
		}
	}
	if len(now.Problems) > 0 && !m.isUnreadable(name) {
		faults = append(faults, "it is not reported as unreadable")
	}
	hasRemnant := slices.ContainsFunc(m.pairs, func(p Pair) bool { return p.Relation == finding.MadePartial && p.Remains.File == name })
	if (now.Opaque != "" || old.Opaque != "" || len(now.Partials) > 0 && !hasRemnant) && !m.isSkipped(name) {
		faults = append(faults, "it is not listed as skipped")
	}
	return faults
}

// hidden returns the ways in which an unrelated copy keeps a change from being seen.
func (m matched) hidden(before source.Memory) (faults []string) {
	inBase, realInBase := map[string]bool{}, map[string]bool{}
	for name := range before {
		for _, doc := range parsed(before, name).Documents {
			inBase[doc.Name] = inBase[doc.Name] || isRead(name)
			realInBase[doc.Name] = realInBase[doc.Name] || isRead(name) && !source.IsFixturePath(name)
		}
	}
	for _, p := range m.pairs {
		isSettledForReal := func(other Pair) bool {
			return isAt(other.Old, p.Old.File.Path, p.Old.Index) && (other.New == nil || !other.New.IsFixture)
		}
		switch {
		case p.IsNew() && inBase[p.New.Name]:
			faults = append(faults, p.New.File.Path+" counts as new, although the base has its CRD")
		case p.Old == nil || p.New == nil:
		case p.Old.IsFixture && !p.New.IsFixture && !p.isSurvivor() && realInBase[p.New.Name]:
			faults = append(faults, p.New.File.Path+" is compared with a fixture, although the base has the real CRD")
		case !p.Old.IsFixture && p.New.IsFixture && !p.isNewCopy() && !slices.ContainsFunc(m.pairs, isSettledForReal) && !m.isUnreadable(p.Old.File.Path):
			faults = append(faults, "a fixture stands in for "+p.Old.File.Path)
		}
	}
	return faults
}

func TestEveryChangedFileIsAccountedFor(t *testing.T) {
	kinds := map[string]int{}
	for seed := range uint64(1500) {
		before, after := randomChange(rand.New(rand.NewPCG(seed, 0)))
		m := match(t, before, after)
		faults := m.hidden(before)
		for _, name := range randomPaths {
			if before[name] != after[name] {
				for _, fault := range m.unaccounted(before, after, name) {
					faults = append(faults, name+": "+fault)
				}
			}
		}
		if len(faults) > 0 {
			t.Fatalf("seed %d: %s\nbefore: %q\nafter: %q", seed, strings.Join(faults, "\n"), before, after)
		}
		for _, p := range m.pairs {
			kinds[kindOf(p)]++
		}
	}
	if len(kinds) != 9 {
		t.Errorf("the changes do not reach every kind of pair: %v", kinds)
	}
}

func kindOf(p Pair) string {
	switch {
	case p.isSurvivor():
		return "survivor"
	case p.Relation == finding.NewCopyElsewhere:
		return "copy elsewhere"
	case p.isNewCopy():
		return "copy"
	case p.Relation == finding.OnlyFixtureLeft:
		return "fixture left"
	case p.Relation == finding.MadePartial:
		return "made partial"
	case p.OldProblem != nil:
		return "mended"
	case p.Old == nil:
		return "new"
	case p.New == nil:
		return "deleted"
	}
	return "compared"
}
