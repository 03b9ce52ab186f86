package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crdgate/crdgate/internal/action"
)

func actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "action",
		Short: "Run as a GitHub Action; this is the container's entry point",
		Long: `Run as a GitHub Action. The inputs come from the INPUT_ variables and the event
from the GITHUB_ variables, as the runner sets them.`,
		Args: withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// As process 1 of a container, crdgate has to handle these or a cancelled job would not stop it.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return exitCode(action.Main(ctx, os.Getenv, cmd.OutOrStdout()))
		},
	}
}
