package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	names []string
}

func addChoice(cmd *cobra.Command, value *string, flag string, names []string, usage string) {
	cmd.Flags().Var(choice{value, names}, flag, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)))
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.names, "|") }

func (c choice) Set(text string) error {
	if !slices.Contains(c.names, text) {
		return fmt.Errorf("must be one of %s", strings.Join(c.names, ", "))
	}
	*c.value = text
	return nil
}
