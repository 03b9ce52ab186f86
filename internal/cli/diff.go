package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crdgate/crdgate/internal/gate"
	"github.com/crdgate/crdgate/internal/source"
)

func diffCommand() *cobra.Command {
	var j judge
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two files, or two folders",
		Long:  `Compare the CRDs in two files, or in two folders. Every accept entry counts.`,
		Example: `  crdgate diff old.yaml new.yaml
  crdgate diff --format json release-1.4/crds config/crd
  crdgate diff <(kubectl get crd widgets.example.com -o yaml) widgets.yaml`,
		Args: withUsage(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error { return diff(cmd, &j, args[0], args[1]) },
	}
	j.register(cmd)
	return cmd
}

func diff(cmd *cobra.Command, j *judge, oldPath, newPath string) error {
	folders, err := areFolders(oldPath, newPath)
	if err != nil {
		return err
	}
	options := gate.Options{
		Old: source.SingleFile(oldPath, newPath), OldNaming: func(string) string { return filepath.ToSlash(oldPath) },
		New: source.SingleFile(newPath, newPath),
	}
	var compared []string
	if folders {
		compared = []string{oldPath, newPath}
		options.Old, options.OldNaming = source.Folder(oldPath), source.InFolder(filepath.ToSlash(oldPath))
		options.New, options.NewNaming = source.Folder(newPath), source.InFolder(filepath.ToSlash(newPath))
	}
	if options.Policy, err = j.config.standalone(compared...); err != nil {
		return err
	}
	result, err := j.run(cmd, options)
	if err != nil {
		return err
	}
	if options.Policy.Released != "" {
		result.Notes = append(result.Notes, "The setting released does not apply to diff, so no break is softened.")
	}
	return j.conclude(cmd, result)
}

func areFolders(oldPath, newPath string) (bool, error) {
	oldInfo, oldErr := os.Stat(oldPath)
	newInfo, newErr := os.Stat(newPath)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return false, fmt.Errorf("%w\nfor a side without CRDs, give an empty file or folder", err)
	}
	if oldInfo.IsDir() != newInfo.IsDir() {
		return false, fmt.Errorf("only one of %s and %s is a folder: give two files, or two folders", oldPath, newPath)
	}
	return oldInfo.IsDir(), nil
}
