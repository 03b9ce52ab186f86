// Package replay checks past commits, each as its pull request would have been checked.
package replay

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/gate"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/objects"
	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
)

// mayMatter are pathspecs for the files that a build may read. Most commits change none, and cost nothing.
var mayMatter = []string{".", ":!*.go", ":!*.md", ":!*go.mod", ":!*go.sum", ":!.github/workflows"}

// Options say what to replay.
type Options struct {
	Repository *source.Repository
	// Revision is the newest commit to look at, and Limit the most commits to report.
	Revision string
	Limit    int
	// Policy is today's, and judges all commits.
	Policy *policy.Policy
	// Progress is told how many commits were looked at and how many of them touch a CRD. It may be nil.
	Progress func(seen, found int)
}

// Run calls visit for the last commits on the first-parent line that touch a CRD, newest first and one call at a time.
func Run(ctx context.Context, options Options, visit func(finding.Replayed) error) error {
	commits, err := options.Repository.Log(ctx, options.Revision, mayMatter)
	if err != nil {
		return err
	}
	past, err := options.Repository.Past(ctx, options.Revision)
	if err != nil {
		return err
	}
	seen, found := 0, 0
	for replayed := range inOrder(ctx, commits, checker{options, past, inventory.NewBuilds()}.check) {
		seen++
		if touchesCRD(replayed) {
			found++
			if err := visit(replayed); err != nil || found == options.Limit {
				return err
			}
		}
		if options.Progress != nil {
			options.Progress(seen, found)
		}
	}
	return ctx.Err()
}

// touchesCRD lets the check decide, since a patch or a chart's values can change a CRD whose own file stays.
func touchesCRD(replayed finding.Replayed) bool {
	result := replayed.Result
	if result == nil {
		return true
	}
	isNews := func(f finding.Finding) bool { return !f.Preexisting && f.Severity != finding.Notice }
	return result.TouchedCRDs+len(result.Accepted) > 0 || result.Verdict == finding.Fail || slices.ContainsFunc(result.Findings, isNews)
}

type checker struct {
	Options
	past   *source.Past
	builds inventory.Builds
}

func (c checker) check(ctx context.Context, commit source.Commit) finding.Replayed {
	replayed := finding.Replayed{Commit: commit.Hash, Subject: commit.Subject, Time: commit.Time}
	settings, err := c.policyFor(ctx, commit)
	if err == nil {
		trees := &objects.Root{Old: c.past.Tree(commit.Parent), New: c.past.Tree(commit.Hash)}
		replayed.Result, err = gate.Run(ctx, gate.Options{
			Old: trees.Old, New: trees.New, Policy: settings, Tags: c.past.Tags(commit), DefaultExcludes: true, Builds: c.builds,
			FindObjects: func(entry string) []objects.Candidate { return []objects.Candidate{{Root: trees, Glob: entry}} },
		})
	}
	if err != nil {
		replayed.Problem = err.Error()
	}
	return replayed
}

// policyFor leaves out the accept entries that the commit's base had already, which were for earlier breaks.
func (c checker) policyFor(ctx context.Context, commit source.Commit) (*policy.Policy, error) {
	settings := *c.Policy
	err := settings.Spend(func(name string) ([]byte, error) {
		if commit.Parent == "" || !filepath.IsLocal(name) {
			return nil, nil
		}
		return c.Repository.ReadFile(ctx, commit.Parent, name)
	})
	return &settings, err
}
