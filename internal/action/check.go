package action

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/gate"
	"github.com/crdgate/crdgate/internal/github"
	"github.com/crdgate/crdgate/internal/policy"
)

// snapshot is a commit's files and its configuration.
type snapshot struct {
	*github.Commit
	config policy.Source
}

// snapshots are the commits of a change.
type snapshots struct {
	old, head, baseTip snapshot
}

func (s *snapshots) changesConfig() bool {
	return !bytes.Equal(s.old.config.Data, s.head.config.Data)
}

func (s *snapshots) has(name string) bool {
	return s.old.Has(name) || s.head.Has(name) || s.baseTip.Has(name)
}

// checkChange compares the change's commits, or the two folders that stand for them.
func (j *job) checkChange(ctx context.Context, c change) (result *finding.Result, configChanged bool, err error) {
	if c.head == "" {
		j.note("This push deletes %s, so there is nothing to check.", j.event.Ref)
		return &finding.Result{Verdict: finding.Pass}, false, nil
	}
	store, err := github.NewStore(j.client, j.getenv("GITHUB_WORKSPACE"))
	if err != nil {
		return nil, false, err
	}
	defer store.Close()

	commits, err := j.openCommits(ctx, store, c)
	if err != nil {
		return nil, false, err
	}
	rules, err := j.changePolicy(commits, c.labelled)
	if err != nil {
		return nil, false, err
	}
	if j.inputs.hasFolders() {
		result, err = j.checkFolders(ctx, rules)
	} else if err = j.inputs.checkPaths(commits.has); err == nil {
		j.log("Comparing %.12s with %.12s.", c.head, cmp.Or(c.old, "nothing"))
		options := gate.Options{Old: commits.old.Commit, New: commits.head.Commit, Policy: rules, Paths: j.inputs.paths, DefaultExcludes: true}
		result, err = j.checkCommits(ctx, store, c.baseTip, options)
	}
	return result, commits.changesConfig(), err
}

func (j *job) openCommits(ctx context.Context, store *github.Store, c change) (commits *snapshots, err error) {
	commits = &snapshots{}
	if commits.old, err = j.openCommit(ctx, store, c.old); err != nil {
		return nil, err
	}
	if commits.head, err = j.openCommit(ctx, store, c.head); err != nil {
		return nil, err
	}
	commits.baseTip, err = j.openCommit(ctx, store, c.baseTip)
	return commits, err
}

func (j *job) openCommit(ctx context.Context, store *github.Store, hash string) (opened snapshot, err error) {
	opened = snapshot{Commit: store.Empty(), config: policy.Source{Name: j.inputs.configFile()}}
	if hash == "" {
		return opened, nil
	}
	if opened.Commit, err = store.Commit(ctx, hash); err != nil {
		return opened, err
	}
	opened.config.Data, err = opened.ReadFile(ctx, opened.config.Name)
	return opened, err
}

func (j *job) changePolicy(commits *snapshots, labelled bool) (*policy.Policy, error) {
	base, head := commits.baseTip.config, commits.head.config
	if j.inputs.config != "" && base.Data == nil && head.Data == nil {
		return nil, fmt.Errorf("input config: the repository has no file %s", j.inputs.config)
	}
	rules, err := policy.FromChange(commits.old.config, base, head)
	if err != nil {
		return nil, err
	}
	j.inputs.override(rules)
	if labelled {
		rules.AcceptAllBreaking = fmt.Sprintf("the pull request has the label %q", acceptLabel)
	}
	return rules, nil
}
