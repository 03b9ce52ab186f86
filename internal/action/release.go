package action

import (
	"context"
	"maps"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/gate"
	"github.com/crdgate/crdgate/internal/github"
	"github.com/crdgate/crdgate/internal/policy"
)

// maxReleasesTried bounds the search for the last release, which takes a request for each newer one.
const maxReleasesTried = 100

// checkCommits looks for the last release only once there is a break for it to
// soften, so that most pull requests spend no request on it.
func (j *job) checkCommits(ctx context.Context, store *github.Store, baseTip string, options gate.Options) (*finding.Result, error) {
	rules := options.Policy
	result, err := gate.Run(ctx, withoutRelease(options))
	if err != nil || rules.Released == "" || baseTip == "" || !hasBreak(result) {
		return result, err
	}
	tags, err := j.client.Tags(ctx)
	if err != nil {
		return nil, err
	}
	tag, err := j.lastRelease(ctx, rules, tags, baseTip)
	if err != nil || tag == "" {
		return result, err
	}
	options.ReleaseName = tag
	if options.Released, err = store.Commit(ctx, tags[tag]); err != nil {
		return nil, err
	}
	return gate.Run(ctx, options)
}

func withoutRelease(options gate.Options) gate.Options {
	rules := *options.Policy
	rules.Released, options.Policy = "", &rules
	return options
}

func hasBreak(result *finding.Result) bool {
	return slices.ContainsFunc(slices.Concat(result.Findings, result.Accepted), func(f finding.Finding) bool {
		return f.Category == finding.Breaking
	})
}

// lastRelease returns the highest release that the base can reach, or notes why there is none.
func (j *job) lastRelease(ctx context.Context, rules *policy.Policy, tags map[string]string, baseTip string) (string, error) {
	for tried, tag := range rules.Releases(slices.Collect(maps.Keys(tags))) {
		if tried == maxReleasesTried {
			j.note("None of the %d highest release tags that match %q is reachable from the base, so no break is softened.", tried, rules.Released)
			return "", nil
		}
		if reachable, err := j.client.IsAncestor(ctx, tags[tag], baseTip); err != nil || reachable {
			return tag, err
		}
	}
	j.note("No release tag that matches %q is reachable from the base, so no break is softened.", rules.Released)
	return "", nil
}
