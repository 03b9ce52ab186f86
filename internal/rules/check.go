package rules

import (
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

// Pair is one CRD before and after a change. Old is nil for a new CRD, and New for a deleted one.
type Pair struct {
	Old, New *manifest.Document
	// Webhook says that a conversion webhook is configured outside the document.
	Webhook bool
	// Oldest is the oldest release that the CRD must install on.
	Oldest apiserver.Release
}

// Check returns the pair's findings at their default severities.
func Check(pair Pair) []finding.Finding {
	if pair.New == nil {
		return []finding.Finding{deletion(pair.Old)}
	}

	var (
		before, after       *crd.CRD
		beforeErr, afterErr error
	)
	together(func() {
		if pair.Old != nil {
			before, beforeErr = crd.Load(pair.Old)
		}
	}, func() {
		after, afterErr = crd.Load(pair.New)
	})
	if afterErr != nil {
		return []finding.Finding{at(FileUnreadable, pair.New, nil, afterErr.Error())}
	}

	var faults []fault
	var changes []finding.Finding
	c := change{before, after, pair.Webhook, new(apiserver.Server)}
	findFaults := sync.OnceValue(func() []fault { return append(readableFaults(after), refusals(c.server, after, pair.Oldest)...) })
	together(func() {
		faults = findFaults()
	}, func() {
		if before != nil {
			changes = c.findings()
			c.withdrawUnfoundedWitnesses(changes, findFaults)
		}
	})

	findings := append(c.markPreexisting(faults, pair.Oldest), sizeLimits(before, after)...)
	if beforeErr != nil {
		for i := range findings {
			findings[i].Severity = findings[i].Severity.AtMost(finding.Warning)
		}
		return append(findings, at(OldSideUnreadable, pair.New, nil, "not compared with its old side: "+beforeErr.Error()))
	}
	// A rule that does not compile is invalid, and not undecided as well.
	return append(findings, slices.DeleteFunc(changes, func(found finding.Finding) bool {
		return found.Proof == finding.Undecided && slices.ContainsFunc(faults, func(f fault) bool { return f.Rule == crdInvalid.Name && f.Line == found.Line })
	})...)
}

// together runs two jobs at once. A panic in either reaches the caller, who reports it for the file.
func together(first, second func()) {
	var group sync.WaitGroup
	var panicked any
	group.Go(func() {
		defer func() { panicked = recover() }()
		first()
	})
	second()
	group.Wait()
	if panicked != nil {
		panic(panicked)
	}
}

// at returns a finding on the line of a document's path.
func at(rule *Rule, doc *manifest.Document, path manifest.Path, message string) finding.Finding {
	line, _ := doc.Locate(path)
	found := rule.Finding(doc.File, line, message)
	found.CRD, found.Source = doc.Name, doc.Text(line)
	return found
}

// AtName returns a finding about a whole CRD, on the line of its name.
func (r *Rule) AtName(doc *manifest.Document, message string) finding.Finding {
	return at(r, doc, manifest.Path{"metadata", "name"}, message)
}

func deletion(doc *manifest.Document) finding.Finding {
	found := crdDeleted.AtName(doc, "the CRD is deleted")
	found.OnOldSide, found.OldLine, found.OldSource = true, found.Line, found.Source
	return found
}
