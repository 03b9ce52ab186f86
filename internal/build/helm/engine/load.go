package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// loaded is a chart that is ready to be rendered, unless it has a failure.
type loaded struct {
	chart  *chart.Chart
	values map[string]any
	// paths holds the Path of each file by Helm's name for it, such as op/charts/crds/templates/a.yaml.
	paths   map[string]string
	failure *Release
	// lacks is not empty if only a part of the chart can be rendered. missing names the dependencies that `helm dependency build` would download.
	lacks   string
	missing []string
}

func load(source *Chart) *loaded {
	if source == nil {
		return nil
	}
	c := &loaded{values: map[string]any{}, paths: map[string]string{}, lacks: source.Lacks}
	if err := c.load(source); err != nil {
		c.failure = &Release{Failure: c.describe(err), Lacks: c.lacks}
	}
	return c
}

func (c *loaded) load(source *Chart) (err error) {
	for _, text := range source.Values {
		values, err := loader.LoadValues(bytes.NewReader(text))
		if err != nil {
			return fmt.Errorf("cannot load the configured values: %w", err)
		}
		c.values = loader.MergeMaps(c.values, values)
	}
	// Helm renames the files of subcharts but keeps their bytes, so the address of those tells which file is which.
	origins := map[*byte]string{}
	files := make([]*archive.BufferedFile, len(source.Files))
	for i, file := range source.Files {
		files[i] = &archive.BufferedFile{Name: file.Name, Data: file.Data}
		if len(file.Data) > 0 {
			origins[&file.Data[0]] = file.Path
		}
	}
	if c.chart, err = loader.LoadFiles(files); err != nil {
		return firstFailure(files, err)
	}
	if c.chart.Metadata.Type == "library" {
		return errors.New("library charts are not installable")
	}
	absent := absentDependencies(c.chart)
	if source.HasAllSubcharts {
		dropConditions(c.chart, absent)
	}
	// ProcessDependencies drops the dependencies that the values switch off, and those need not be there.
	if err := chartutil.ProcessDependencies(c.chart, c.values); err != nil {
		return err
	}
	c.missing = slices.DeleteFunc(c.index(c.chart, origins), func(name string) bool { return !slices.Contains(absent, name) })
	if len(c.missing) > 0 {
		c.lacks = cmp.Or(c.lacks, "a dependency is not committed: "+strings.Join(c.missing, ", "))
	}
	if kubeVersionFor(c) == nil {
		return fmt.Errorf("no release of Kubernetes meets kubeVersion %q in Chart.yaml", c.chart.Metadata.KubeVersion)
	}
	return nil
}

// dropConditions switches on every dependency that is not absent.
func dropConditions(root *chart.Chart, absent []string) {
	for _, ch := range withSubcharts(root) {
		for _, dependency := range ch.Metadata.Dependencies {
			if !slices.Contains(absent, cmp.Or(dependency.Alias, dependency.Name)) {
				dependency.Condition, dependency.Tags = "", nil
			}
		}
	}
}

// index fills in the paths of a chart and its subcharts, and returns the dependencies that they lack.
func (c *loaded) index(ch *chart.Chart, origins map[*byte]string) (missing []string) {
	for _, file := range slices.Concat(ch.Templates, ch.Files) {
		if len(file.Data) > 0 {
			c.paths[path.Join(ch.ChartFullPath(), file.Name)] = origins[&file.Data[0]]
		}
	}
	// The loader adds subcharts in the order of a map.
	subcharts := ch.Dependencies()
	slices.SortFunc(subcharts, func(a, b *chart.Chart) int { return strings.Compare(a.Name(), b.Name()) })
	for _, wanted := range ch.Metadata.Dependencies {
		if !slices.ContainsFunc(subcharts, func(sub *chart.Chart) bool { return sub.Name() == wanted.Name }) {
			missing = append(missing, wanted.Name)
		}
	}
	for _, sub := range subcharts {
		missing = append(missing, c.index(sub, origins)...)
	}
	return missing
}

// absentDependencies returns those that no subchart is named for, by their aliases.
// Helm asks no more: it renders a subchart that is outside the version range, though without its alias.
func absentDependencies(ch *chart.Chart) (absent []string) {
	for _, wanted := range ch.Metadata.Dependencies {
		if !slices.ContainsFunc(ch.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == wanted.Name }) {
			absent = append(absent, cmp.Or(wanted.Alias, wanted.Name))
		}
	}
	for _, sub := range ch.Dependencies() {
		absent = append(absent, absentDependencies(sub)...)
	}
	return absent
}

// maxFailureLength bounds a message, which a template can write itself with `fail`.
const maxFailureLength = 600

// describe puts Helm's error on one line, with the files' own paths.
func (c *loaded) describe(err error) string {
	var replacements []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(c.paths), longestFirst) {
		replacements = append(replacements, name, c.paths[name])
	}
	message := strings.Join(strings.Fields(strings.NewReplacer(replacements...).Replace(err.Error())), " ")
	if len(message) > maxFailureLength {
		// The cause of a template's error comes last.
		message = strings.ToValidUTF8(message[:maxFailureLength/2]+" … "+message[len(message)-maxFailureLength/2:], "")
	}
	return message
}

// firstFailure returns the same error on every run. Helm loads subcharts in the order of a map, and stops at the first broken one.
func firstFailure(files []*archive.BufferedFile, err error) error {
	var own []*archive.BufferedFile
	subcharts := map[string][]*archive.BufferedFile{}
	for _, f := range files {
		parts := strings.SplitN(f.Name, "/", 3)
		if len(parts) < 3 || parts[0] != "charts" {
			own = append(own, f)
		} else if !strings.ContainsAny(parts[1][:1], "_.") {
			subcharts[parts[1]] = append(subcharts[parts[1]], &archive.BufferedFile{Name: parts[2], Data: f.Data})
		}
	}
	parent, ownErr := loader.LoadFiles(own)
	if ownErr != nil {
		return ownErr
	}
	for _, name := range slices.Sorted(maps.Keys(subcharts)) {
		if _, err := loader.LoadFiles(subcharts[name]); err != nil {
			return fmt.Errorf("error unpacking subchart %s in %s: %w", name, parent.Name(), firstFailure(subcharts[name], err))
		}
	}
	return err
}
