package chart

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
)

const metadataFile = "Chart.yaml"

// chartsIn returns the charts that can be installed by themselves, which leaves out subcharts.
func chartsIn(side *source.Snapshot) (charts []*chart) {
	isChart := func(folder string) bool {
		// A Chart.yaml that the user named comes without the rest of its folder.
		f := side.File(path.Join(folder, metadataFile))
		return f != nil && !f.Named
	}
	isSubchart := func(root string) bool {
		folder := path.Dir(root)
		return root != "." && path.Base(folder) == "charts" && isChart(path.Dir(folder))
	}
	for _, f := range side.Below(".") {
		root := path.Dir(f.Path)
		switch {
		case isArchiveName(f.Path) && f.Kind == source.Regular && !isSubchart(f.Path):
			charts = append(charts, newChart(side, f.Path, f))
		case path.Base(f.Path) == metadataFile && isChart(root) && !isSubchart(root):
			charts = append(charts, newChart(side, root, nil))
		}
	}
	return charts
}

func isArchiveName(name string) bool {
	return strings.HasSuffix(name, ".tgz")
}

// touchedCharts returns the charts in scope that differ in a file, a dependency or their configured values.
func touchedCharts(ctx context.Context, diff *source.Diff, settings *policy.Policy) ([]*upgrade, error) {
	before, after := chartsIn(diff.Old), chartsIn(diff.New)
	for _, c := range slices.Concat(before, after) {
		if err := c.list(ctx); err != nil {
			return nil, err
		}
	}
	upgrades := pairCharts(before, after)
	for _, u := range upgrades {
		u.scope = diff.Scope
		for _, c := range u.sides() {
			if len(u.values) == 0 {
				u.values = settings.ValuesFor(c.root)
			}
		}
	}
	// A dependency is itself a chart, so as long as none is touched, no Chart.yaml need be read.
	if !slices.ContainsFunc(upgrades, (*upgrade).isTouched) {
		return nil, nil
	}
	upgrades = slices.DeleteFunc(upgrades, func(u *upgrade) bool { return !u.isInScope() })
	if err := listDependencies(ctx, upgrades); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(upgrades, func(u *upgrade) bool { return !u.isTouched() }), nil
}

func (u *upgrade) isTouched() bool {
	if u.old == nil || u.new == nil || u.old.root != u.new.root || u.valuesFilesDiffer() {
		return true
	}
	// A file that the user named always counts as changed.
	isSame := func(a, b *source.File) bool {
		return a == b || a != nil && b != nil && !b.Named && a.Hash() == b.Hash()
	}
	return !maps.EqualFunc(u.old.listing, u.new.listing, isSame)
}

// isInScope reports whether any of the chart's files is. All of them are rendered, since Helm needs them.
func (u *upgrade) isInScope() bool {
	return slices.ContainsFunc(u.sides(), func(c *chart) bool {
		for name := range c.listing {
			if u.scope.Selects(path.Join(c.root, name)) {
				return true
			}
		}
		return false
	})
}
