package action

import (
	"strconv"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/report"
)

const (
	// maxSummary is under the 1 MiB past which the runner drops a job summary whole.
	maxSummary = 1_000_000
	// unableVerdict is the output verdict of a run that could not do its job.
	unableVerdict = "error"
)

// reportResult writes the annotations, the job summary and the outputs.
func (j *job) reportResult(result *finding.Result) error {
	err := report.Annotations(j.stdout, result)
	j.summarise(report.Markdown(result, maxSummary))
	j.setOutputs(string(result.Verdict), result.Count(finding.Error), result.Count(finding.Warning))
	return err
}

// reportFailure says why there is no result.
func (j *job) reportFailure(err error) {
	j.annotateError(err)
	j.summarise("### ❌ crdgate could not do its job\n\n" + report.Fence("text", inertLines(err)))
	j.setOutputs(unableVerdict, 0, 0)
}

func (j *job) annotateError(err error) {
	j.runner.WithFieldsMap(map[string]string{"title": "crdgate"}).Errorf("%s", strings.Join(inertLines(err), "\n"))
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
