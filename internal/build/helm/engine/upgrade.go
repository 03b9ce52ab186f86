package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmengine "helm.sh/helm/v4/pkg/engine"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/sandbox"
)

// These are the names that `helm template` uses.
const (
	ReleaseName = "release-name"
	namespace   = "default"
)

// renderer takes the steps of `helm install` and `helm upgrade` that need no cluster.
type renderer struct {
	limits          sandbox.Limits
	name, namespace string
	isTemplated     bool
}

func newRenderer(u Upgrade, limits sandbox.Limits) *renderer {
	return &renderer{limits, cmp.Or(u.ReleaseName, ReleaseName), cmp.Or(u.Namespace, namespace), u.IsTemplated}
}

// rendering is a Release with what only the child needs of it.
type rendering struct {
	*Release
	objects []object
	// secretSize measures the release, which is slow.
	secretSize func() int
}

func (r *renderer) upgrade(u Upgrade) Releases {
	var before, after *loaded
	var group sync.WaitGroup
	group.Go(func() { before = load(u.Old) })
	after = load(u.New)
	group.Wait()

	version := kubeVersionFor(before, after)
	old := r.render(before, version, nil)
	// What stops the old chart, such as a required value, is not the change's doing.
	if before != nil && !old.Renders() && before.giveUpPart(old.Failure) {
		old = r.render(before, version, nil)
	}
	installed := old.objects
	upgraded := r.render(after, version, installed)
	if after != nil && !upgraded.Renders() && !old.IsWhole() && after.giveUpPart(upgraded.Failure) {
		upgraded = r.render(after, version, installed)
	}

	var unchanged rendering
	if old.Renders() && after != nil && after.failure == nil && (!upgraded.Renders() || len(upgraded.Deletes(old.Release)) > 0) {
		unchanged = r.render(before, version, installed)
		if !unchanged.Renders() && !upgraded.Renders() {
			// Both charts ask more of an upgrade than is known here, such as a Secret that a Job makes.
			upgraded, unchanged = r.render(after, version, nil), rendering{}
		}
	}
	if err := parseSchemas(upgraded.objects, old.objects); err != nil {
		upgraded.Release = &Release{Failure: after.describe(err)}
	}
	// Whether the old chart rendered matters most when the new one does not.
	if after != nil && !upgraded.Renders() {
		if err := parseSchemas(old.objects, nil); err != nil {
			old.Release = &Release{Failure: before.describe(err)}
		}
	}
	if upgraded.Renders() && len(upgraded.CRDs) > 0 {
		if upgraded.SecretSize = upgraded.secretSize(); upgraded.SecretSize > 0 && old.Renders() {
			old.SecretSize = old.secretSize()
		}
	}
	releases := Releases{Old: old.Release, New: upgraded.Release, Unchanged: unchanged.Release}
	isMissing := func(crd CRD) bool { return crd.Role != Unrendered && !upgraded.HasRendered(crd.Name) }
	isTwice := func(crd CRD) bool { return crd.Role == Unrendered && upgraded.HasRendered(crd.Name) }
	if old.Renders() && upgraded.Renders() && (slices.ContainsFunc(old.CRDs, isMissing) || slices.ContainsFunc(upgraded.CRDs, isTwice) || len(upgraded.Resources) > 0) {
		releases.Fresh = r.render(after, version, nil).Release
	}
	return releases
}

// render upgrades a release that has the installed objects, or makes a new one if they are nil.
func (r *renderer) render(c *loaded, shared *common.KubeVersion, installed []object) rendering {
	if c == nil {
		return rendering{}
	}
	if c.failure != nil {
		return rendering{Release: c.failure}
	}
	result, err := r.execute(c, cmp.Or(shared, kubeVersionFor(c)), installed)
	if err != nil {
		return rendering{Release: &Release{Failure: c.describe(err)}}
	}
	return result
}

func (r *renderer) execute(c *loaded, version *common.KubeVersion, installed []object) (rendering, error) {
	unrendered := unrenderedObjects(c)
	options := common.ReleaseOptions{Name: r.name, Namespace: r.namespace, Revision: 2, IsUpgrade: true}
	if installed == nil || r.isTemplated {
		options.Revision, options.IsUpgrade, options.IsInstall = 1, false, true
	}
	if installed == nil {
		// An installation applies crds/ before it renders.
		installed = unrendered
	}
	state := cluster{version: version, objects: installed, release: options}
	// values.schema.json is not consulted, since Helm would fetch what it refers to.
	const skipSchema = true
	// An Engine made this way has no client for a cluster, and resolves no host name.
	run := func(functions template.FuncMap) (map[string]string, error) {
		all := repeatableFunctions()
		if !r.isTemplated {
			all["lookup"] = state.lookup
		}
		maps.Copy(all, functions)
		// Templates can change the values, so each run gets its own.
		values, err := commonutil.ToRenderValuesWithSchemaValidation(c.chart, c.values, options, state.capabilities(), skipSchema)
		if err != nil {
			return nil, err
		}
		files, err := helmengine.Engine{CustomTemplateFuncs: all}.RenderWithContext(context.Background(), c.chart, values)
		size := 0
		for _, text := range files {
			size += len(text)
		}
		r.limits.CheckOutput(size)
		maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
		return files, err
	}
	release := &Release{Lacks: c.lacks, Missing: c.missing}
	render := renderWhole
	if c.lacks != "" {
		render = func(run runner) ([]object, error) { return c.renderPart(run, release) }
	}
	rendered, err := render(run)
	if err != nil {
		return rendering{}, err
	}

	// The list is never nil, since even an empty release is upgraded.
	objects := append([]object{}, slices.Concat(rendered, unrendered)...)
	objects = slices.DeleteFunc(objects, func(o object) bool { return !o.isInstalled() })
	release.Resources = c.resources(objects, state, options.IsUpgrade)
	for _, o := range objects {
		switch {
		case o.isCRD():
			release.CRDs = append(release.CRDs, o.crd(c.paths[o.template]))
		case o.outline.GetKind() == "Service":
			release.Services = append(release.Services, build.ServiceOf(o.outline.Object))
		}
	}
	return rendering{Release: release, objects: objects, secretSize: func() int { return oversize(c, rendered) }}, nil
}

// runner runs a chart's templates with some further functions, and returns their output by Helm's names for them.
type runner func(template.FuncMap) (map[string]string, error)

func renderWhole(run runner) ([]object, error) {
	files, err := run(nil)
	if err != nil {
		return nil, err
	}
	return renderedObjects(files)
}
