package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
)

// Stacks writes the stack of each panic behind a finding to a log, for a bug report.
func Stacks(log io.Writer, result *finding.Result) {
	for _, f := range slices.Concat(result.Findings, result.Accepted) {
		if f.Stack == "" {
			continue
		}
		fmt.Fprintln(log, LogLine(f.At().File+": "+f.Message))
		for line := range strings.Lines(f.Stack) {
			fmt.Fprintln(log, "   ", LogLine(strings.TrimSpace(line)))
		}
	}
}
