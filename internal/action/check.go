package action

import (
	"bytes"
	"context"
	"fmt"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/gate"
	"github.com/crdgate/crdgate/internal/github"
	"github.com/crdgate/crdgate/internal/policy"
)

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

	old, oldConfig, err := j.openCommit(ctx, store, c.old)
	if err != nil {
		return nil, false, err
	}
	head, headConfig, err := j.openCommit(ctx, store, c.head)
	if err != nil {
		return nil, false, err
	}
	rules, err := j.changePolicy(oldConfig, headConfig, c.labelled)
	if err != nil {
		return nil, false, err
	}
	if j.inputs.hasFolders() {
		result, err = j.checkFolders(ctx, rules)
	} else {
		j.log("Comparing %.12s with %.12s.", c.head, c.old)
		options := gate.Options{Old: old, New: head, Policy: rules, Paths: j.inputs.paths, DefaultExcludes: true}
		result, err = j.checkCommits(ctx, store, c.baseTip, options)
	}
	return result, !bytes.Equal(oldConfig.Data, headConfig.Data), err
}

// openCommit lists a commit's files and reads its configuration.
func (j *job) openCommit(ctx context.Context, store *github.Store, hash string) (commit *github.Commit, config policy.Source, err error) {
	config.Name = j.inputs.configFile()
	if hash == "" {
		return store.Empty(), config, nil
	}
	if commit, err = store.Commit(ctx, hash); err != nil {
		return nil, config, err
	}
	config.Data, err = commit.ReadFile(ctx, config.Name)
	return commit, config, err
}

func (j *job) changePolicy(old, head policy.Source, labelled bool) (*policy.Policy, error) {
	if j.inputs.config != "" && old.Data == nil && head.Data == nil {
		return nil, fmt.Errorf("input config: the repository has no file %s", j.inputs.config)
	}
	rules, err := policy.FromChange(old, head)
	if err != nil {
		return nil, err
	}
	j.inputs.override(rules)
	if labelled {
		rules.AcceptAllBreaking = fmt.Sprintf("the pull request has the label %q", acceptLabel)
	}
	return rules, nil
}
