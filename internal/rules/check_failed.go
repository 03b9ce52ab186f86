package rules

import "github.com/crdgate/crdgate/internal/finding"

// CheckFailed is raised when checking one file panics.
var CheckFailed = &Rule{
	Name: "check-failed", Category: finding.Unchecked, Severity: finding.Error,
	Summary: "crdgate itself failed on a file.",
	Impact:  "a break in it would go unnoticed",
	Help:    "report it to crdgate's maintainers with the file, and accept this rule for the file meanwhile",
	Details: "This is a bug in crdgate, so it has no example. The other files are still checked.",
}

// Failed returns the finding for a file on which crdgate panicked.
func Failed(file, cause string) finding.Finding {
	found := CheckFailed.finding("crdgate failed: " + cause)
	found.New = finding.Location{File: file, Line: 1}
	return found
}
