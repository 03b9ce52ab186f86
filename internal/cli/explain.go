package cli

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/crdgate/crdgate/internal/rules"
	"github.com/crdgate/crdgate/internal/spelling"
)

func explainCommand() *cobra.Command {
	var completions []cobra.Completion
	for _, rule := range rules.All() {
		completions = append(completions, cobra.CompletionWithDesc(rule.Name, rule.Summary))
	}
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "List the rules, or print one rule's page",
		Example: `  crdgate explain
  crdgate explain field-removed`,
		Args:              withUsage(cobra.MaximumNArgs(1)),
		ValidArgsFunction: cobra.FixedCompletions(completions, cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listRules(cmd.OutOrStdout(), rules.All())
			}
			return explainRule(cmd.OutOrStdout(), args[0])
		},
	}
}

func listRules(w io.Writer, listed []*rules.Rule) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tCATEGORY\tSEVERITY\tFINDS")
	for _, rule := range listed {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", rule.Name, rule.Category, rule.Severity, rule.Summary)
	}
	return table.Flush()
}

func explainRule(w io.Writer, name string) error {
	if rule, ok := rules.Lookup(name); ok {
		_, err := io.WriteString(w, rule.Page())
		return err
	}
	if ofCategory := slices.DeleteFunc(rules.All(), func(rule *rules.Rule) bool { return string(rule.Category) != name }); len(ofCategory) > 0 {
		return listRules(w, ofCategory)
	}
	return fmt.Errorf("unknown rule %q; did you mean %q?", name, spelling.Nearest(name, rules.Names()))
}
