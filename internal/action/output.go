package action

import (
	"strconv"
	"strings"

	"github.com/crdgate/crdgate/internal/report"
)

// unableVerdict is the output verdict of a run that could not do its job.
const unableVerdict = "error"

// reportFailure says why crdgate could not do its job.
func (j *job) reportFailure(err error) {
	j.runner.WithFieldsMap(map[string]string{"title": "crdgate"}).Errorf("%s", strings.Join(inertLines(err), "\n"))
	j.summarise("### ❌ crdgate could not do its job\n\n" + report.Fence("text", inertLines(err)))
	j.setOutputs(unableVerdict, 0, 0)
}

func inertLines(err error) []string {
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = report.LogLine(line)
	}
	return lines
}

func (j *job) summarise(markdown string) {
	j.toRunnerFile("GITHUB_STEP_SUMMARY", func() { j.runner.AddStepSummary(markdown) })
}

func (j *job) setOutputs(verdict string, errors, warnings int) {
	j.toRunnerFile("GITHUB_OUTPUT", func() {
		j.runner.SetOutput("verdict", verdict)
		j.runner.SetOutput("errors", strconv.Itoa(errors))
		j.runner.SetOutput("warnings", strconv.Itoa(warnings))
	})
}

// toRunnerFile keeps a file that cannot be written, on which go-githubactions panics, from changing the verdict.
func (j *job) toRunnerFile(variable string, write func()) {
	defer func() {
		if failure := recover(); failure != nil {
			j.log("Cannot write to %s: %v", variable, failure)
		}
	}()
	write()
}
