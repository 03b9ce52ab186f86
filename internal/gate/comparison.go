package gate

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/rules"
)

// comparison is a pair with its findings.
type comparison struct {
	pair
	// webhook says that a patch gives the CRD a conversion webhook.
	webhook bool
	// survivor says that the new side is only the closest copy of one that was deleted.
	survivor bool
	// oldProblem is why there is no old side, if the old file could not be read.
	oldProblem *manifest.Problem
	findings   []finding.Finding
}

// either returns the new side, or the old one of a deletion.
func (p pair) either() *place {
	return cmp.Or(p.new, p.old)
}

// past returns the old side, or the new one of a CRD that has none.
func (p pair) past() *place {
	return cmp.Or(p.old, p.new)
}

func (p pair) size() int64 {
	return p.past().share + p.either().share
}

// compare sets the comparison's findings.
func (r *run) compare(c *comparison, before, after *manifest.Document) {
	c.findings = r.checkOnce(c.pair, rules.Pair{
		Old: before, New: after,
		Webhook: c.webhook || r.Policy.HasWebhook(c.either().name),
		Oldest:  r.Policy.Oldest,
	})
	if c.survivor {
		// The survivor's own faults are not this change's doing, or are reported with its own change.
		c.findings = slices.DeleteFunc(c.findings, func(f finding.Finding) bool { return !isAboutChange(f) })
	}
	for i := range c.findings {
		c.attribute(&c.findings[i])
	}
	if c.oldProblem != nil {
		c.findings = append(c.findings, rules.NotCompared(after, *c.oldProblem))
	}
}

func isAboutChange(f finding.Finding) bool {
	return f.Category == finding.Breaking || f.Category == finding.Risk || f.Rule == rules.CheckFailed.Name
}

// attribute fits a finding to the files that it came from.
func (c *comparison) attribute(f *finding.Finding) {
	if f.OnOldSide() {
		f.Old.File = c.old.file.Path
		return
	}
	f.New.File = c.either().file.Path
	if f.Old.Line > 0 || c.survivor && c.old.file.Path != f.New.File {
		f.Old.File = c.old.file.Path
	}
	if c.survivor {
		f.Help = fmt.Sprintf("this is the closest copy left of the one deleted from %s; restore that, or %s", c.old.file.Path, f.Help)
	}
	f.OldSideUnreadable = f.OldSideUnreadable || c.oldProblem != nil
}

// checkKey is equal for pairs whose findings differ only in the file's name.
type checkKey struct {
	old, new contentKey
	webhook  bool
}

type contentKey struct {
	hash     string
	position int
}

func (p *place) contentKey() contentKey {
	if p == nil {
		return contentKey{}
	}
	return contentKey{hash: p.file.Hash, position: p.position}
}

// checkOnce runs the rules, unless they ran on copies of the same two files.
func (r *run) checkOnce(p pair, documents rules.Pair) []finding.Finding {
	key := checkKey{old: p.old.contentKey(), new: p.new.contentKey(), webhook: documents.Webhook}
	once, _ := r.checked.LoadOrStore(key, sync.OnceValue(func() []finding.Finding {
		findings, err := r.checkSafely(documents)
		if failure, ok := asFailure(err, p.either().file.Path); ok {
			if failure.CRD = p.either().name; p.new == nil {
				failure.New, failure.Old = finding.Location{}, failure.New
			}
			return []finding.Finding{failure}
		}
		return findings
	}))
	return slices.Clone(once.(func() []finding.Finding)())
}

func (r *run) checkSafely(documents rules.Pair) (findings []finding.Finding, err error) {
	defer catch(&err)
	return r.check(documents), nil
}
