package cli

import "github.com/spf13/cobra"

func diffCommand() *cobra.Command {
	var j judge
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two files or folders",
		Long:  `Compare the CRDs in two files or folders, or in one of each. Every accept entry counts.`,
		Example: `  crdgate diff old.yaml new.yaml
  crdgate diff --format json release-1.4/crds config/crd
  crdgate diff <(kubectl get crd widgets.example.com -o yaml) widgets.yaml`,
		Args: withUsage(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error { return diff(cmd, &j, args[0], args[1]) },
	}
	j.register(cmd)
	j.objects.register(cmd)
	return cmd
}

func diff(cmd *cobra.Command, j *judge, oldPath, newPath string) error {
	options, folders, err := sidesOnDisk(cmd.Context(), oldPath, newPath)
	if err != nil {
		return err
	}
	if options.Policy, err = j.config.standalone(cmd.Context(), folders...); err != nil {
		return err
	}
	options.FindObjects = j.objects.besideDiff(options, folders, newPath)
	result, err := j.run(cmd, options)
	if err != nil {
		return err
	}
	if options.Policy.Released != "" {
		result.Notes = append(result.Notes, "The setting released does not apply to diff, so no break is softened.")
	}
	return j.conclude(cmd, result)
}
