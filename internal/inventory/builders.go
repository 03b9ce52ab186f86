package inventory

import (
	"cmp"
	"context"

	"github.com/crdgate/crdgate/internal/build"
	"github.com/crdgate/crdgate/internal/build/files"
	"github.com/crdgate/crdgate/internal/build/helm"
	"github.com/crdgate/crdgate/internal/build/helm/engine"
	"github.com/crdgate/crdgate/internal/build/kustomize"
	"github.com/crdgate/crdgate/internal/build/pin"
	"github.com/crdgate/crdgate/internal/build/remote"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
)

// Builds are the outputs of tools that the checks of several commits share, since one's old side is the new side of the one before.
// Those checks must be cancelled together.
type Builds = kustomize.Runs

// NewBuilds returns one that has no output yet.
func NewBuilds() Builds {
	return kustomize.NewRuns()
}

// newBuilders lists the ways of installing. The plain files come last.
func newBuilders(diff *source.Diff, settings *policy.Policy, earlier Builds) []build.Builder {
	overlays := &kustomize.Builder{Scope: diff.Scope, Settings: settings, Change: diff, Runs: cmp.Or(earlier, NewBuilds())}
	pins := &pin.Builder{Scope: diff.Scope, Settings: settings, Overlays: overlays}
	charts := &helm.Builder{Scope: diff.Scope, Settings: settings}
	if diff.Old.Exists() {
		pins.Follower = &remote.Follower{IsOn: settings.Fetch, Base: func(ctx context.Context) (remote.Base, error) { return pins.ReadBase(ctx, diff.Old) }}
		charts.Pins = pins.Follower
	}
	return []build.Builder{charts, overlays, pins, &files.Builder{Scope: diff.Scope}}
}

// ServeSandbox does a builder's job and ends the process, if the process was started for that.
// A program that builds, and so each such test binary, must call it first.
func ServeSandbox() {
	engine.Render.Serve()
	kustomize.Run.Serve()
}

// ObjectTargets returns the targets whose tools build objects from files that are selected.
func (inv *Inventory) ObjectTargets(ctx context.Context, isSelected func(path string) bool) (targets []*build.Target, _ error) {
	for _, builder := range inv.Builders {
		if tool, buildsObjects := builder.(build.ObjectBuilder); buildsObjects {
			own, err := tool.ObjectTargets(ctx, inv.Side, isSelected)
			if err != nil {
				return nil, err
			}
			targets = append(targets, own...)
		}
	}
	return targets, nil
}
