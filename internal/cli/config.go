package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crdgate/crdgate/internal/policy"
	"github.com/crdgate/crdgate/internal/source"
)

// configFlag is the configuration file that the user named, which unlike the default one must exist.
type configFlag struct {
	named string
}

func (c *configFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.named, "config", "", "read the configuration from `FILE` (default "+policy.DefaultFile+")")
}

func (c *configFlag) file() string {
	return cmp.Or(c.named, policy.DefaultFile)
}

// standalone returns the policy of a command that has no base. Its globs may
// start at the current folder, at its own, or at one of the compared folders.
func (c *configFlag) standalone(compared ...string) (*policy.Policy, error) {
	rules, err := c.single()
	if err != nil {
		return nil, err
	}
	roots := append([]string{".", filepath.Dir(c.file())}, compared...)
	rules.Aliases = func(file string) []string {
		names := relativeNames(file, roots)
		for _, folder := range compared {
			names = append(names, relativeNames(filepath.Join(folder, file), roots)...)
		}
		return names
	}
	return rules, nil
}

// relativeNames returns the file's path from each of the roots that hold it.
func relativeNames(file string, roots []string) (names []string) {
	for _, root := range roots {
		// Abs fails only without a current folder, and then Rel does too.
		from, _ := filepath.Abs(root)
		to, _ := filepath.Abs(file)
		if name, err := filepath.Rel(from, to); err == nil && filepath.IsLocal(name) {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}

func (c *configFlag) single() (*policy.Policy, error) {
	data, err := readIfPresent(c.file())
	if err != nil {
		return nil, err
	}
	if data == nil && c.named != "" {
		return nil, c.missing()
	}
	return policy.Single(policy.Source{Name: c.file(), Data: data})
}

// forChange returns the policy for the work tree against base.
func (c *configFlag) forChange(ctx context.Context, repo *source.Repository, mergeBase, base string) (*policy.Policy, error) {
	name := policy.DefaultFile
	if c.named != "" {
		var outside error
		if name, outside = repo.TreePath(c.named); outside != nil {
			return c.single() // No change can have edited it.
		}
	}
	start, tip, head := policy.Source{Name: name}, policy.Source{Name: name}, policy.Source{Name: name}
	var startErr, tipErr, headErr error
	start.Data, startErr = repo.ReadFile(ctx, mergeBase, name)
	tip.Data, tipErr = repo.ReadFile(ctx, base, name)
	head.Data, headErr = readIfPresent(filepath.Join(repo.Root, name))
	if err := errors.Join(startErr, tipErr, headErr); err != nil {
		return nil, err
	}
	if tip.Data == nil && head.Data == nil && c.named != "" {
		return nil, c.missing()
	}
	return policy.FromChange(start, tip, head)
}

func (c *configFlag) missing() error {
	return fmt.Errorf("the configuration file %s does not exist", c.named)
}

func readIfPresent(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
