package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdgate/crdgate/internal/gate"
	"github.com/crdgate/crdgate/internal/source"
)

func lintCommand() *cobra.Command {
	var j judge
	cmd := &cobra.Command{
		Use:   "lint PATH...",
		Short: "Check files or folders as they are, with no old side",
		Long: `Check the CRDs in files or folders for the removed v1beta1 API, server-side fields
and whatever an API server would refuse. With no old side, nothing is breaking.`,
		Example: `  crdgate lint config/crd
  crdgate lint --kubernetes-version 1.30 widgets.yaml
  crdgate lint <(helm template --include-crds chart)`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			rules, err := j.config.standalone(cmd.Context())
			if err != nil {
				return err
			}
			result, err := j.run(cmd, gate.Options{New: source.Paths(paths...), Policy: rules})
			if err != nil {
				return err
			}
			result.NoOldSide = true
			return j.conclude(cmd, result)
		},
	}
	j.register(cmd)
	return cmd
}
