package helm

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// Limits bound one child process.
type Limits struct {
	Time time.Duration
	// Memory is all that the process takes, and Output what one side's templates write together, in bytes.
	Memory, Output int
}

// DefaultLimits are far above real use, in which the largest charts write 10 MiB within two seconds.
var DefaultLimits = Limits{Time: time.Minute, Memory: 1 << 30, Output: 64 << 20}

// LimitError says that rendering was stopped. It reads on from "rendering".
type LimitError string

func (e LimitError) Error() string { return "rendering " + string(e) }

// childArgument is the only argument of a child process.
const childArgument = "--render-helm-chart"

// The exit codes of a child that stops itself.
const (
	exitTime = 70 + iota
	exitMemory
	exitOutput
)

// request is what a child reads. It answers with an Outcome.
type request struct {
	Upgrade
	Limits Limits
}

// Render runs the upgrade in a child process. The error is a LimitError if the charts are to blame.
func Render(ctx context.Context, upgrade Upgrade, limits Limits) (Outcome, error) {
	var input, output bytes.Buffer
	if err := gob.NewEncoder(&input).Encode(request{upgrade, limits}); err != nil {
		return Outcome{}, err
	}
	timed, cancel := context.WithTimeout(ctx, limits.Time)
	defer cancel()
	child, err := command(timed)
	if err != nil {
		return Outcome{}, err
	}
	child.Stdin, child.Stdout = &input, &output

	err = child.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		var outcome Outcome
		return outcome, gob.NewDecoder(&output).Decode(&outcome)
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case timed.Err() != nil:
		return Outcome{}, limits.explain(exitTime)
	case exited:
		return Outcome{}, limits.explain(exit.ExitCode())
	}
	return Outcome{}, fmt.Errorf("starting the process that renders charts: %w", err)
}

func command(ctx context.Context) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program, to render a chart with it: %w", err)
	}
	child := exec.CommandContext(ctx, program, childArgument)
	// A nil Env would pass on ours, which holds the job's token.
	child.Env = []string{}
	return child, nil
}

func (l Limits) explain(exitCode int) LimitError {
	switch exitCode {
	case exitTime:
		return LimitError(fmt.Sprintf("passes the time limit of %g s", l.Time.Seconds()))
	case exitMemory:
		return LimitError(fmt.Sprintf("passes the memory limit of %d MiB", l.Memory>>20))
	case exitOutput:
		return LimitError(fmt.Sprintf("passes the output limit of %d MiB", l.Output>>20))
	}
	return "crashes Helm's engine, or takes more memory than the machine has"
}
