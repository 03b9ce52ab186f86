package objects

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/rules"
)

// Survey is what checking some objects has shown. The zero Survey is that of no objects. It is not safe for concurrent use.
type Survey struct {
	Count finding.ObjectCount
	// Findings are about the objects that are hurt or cannot be read.
	Findings []finding.Finding

	// hurting holds the breaks that hurt an object.
	hurting map[*finding.Finding]bool
	// doubted holds, for each break that may hurt an object, the findings that say why that is not known.
	doubted map[*finding.Finding][]finding.Finding
	// neverServed counts the objects in a version that neither side serves.
	neverServed int
	// blind says that a file could not be read at all, and may hold any object.
	blind bool
}

// subject is an object under check.
type subject struct {
	finding.Object
	// locate returns the line of a path in the object's file.
	locate func(manifest.Path) finding.Location
}

func (s *Survey) count(isPartial bool) {
	if s.Count.Checked++; isPartial {
		s.Count.InPart++
	}
}

func (s *Survey) markHurting(breaks []*finding.Finding) {
	if s.hurting == nil {
		s.hurting = map[*finding.Finding]bool{}
	}
	for _, b := range breaks {
		s.hurting[b] = true
	}
}

// markInUse keeps the breaks that hurt every object of a CRD.
func (s *Survey) markInUse(c *Change) {
	s.markHurting(breaksWhere(c.Breaks, func(b *finding.Finding) bool { return b.Path == "" && rules.ReachOf(b) == rules.AllObjects }))
}

func (s *Survey) addDoubt(c *Change, about subject, d Doubt) {
	for _, b := range d.Breaks {
		found := rules.UncheckedManifest(about.locate(d.At), fmt.Sprintf("%s %s, so a break may hurt it", about.Object, d.Reason))
		found.CRD, found.Object = c.latest().Doc.Name, &about.Object
		attribute(&found, b)
		s.markDoubted(b, found)
	}
}

func (s *Survey) markDoubted(b *finding.Finding, reasons ...finding.Finding) {
	if s.doubted == nil {
		s.doubted = map[*finding.Finding][]finding.Finding{}
	}
	s.doubted[b] = append(s.doubted[b], reasons...)
}

// report returns the finding for a harm.
func (c *Change) report(about subject, harm Harm, detail string) finding.Finding {
	found := rules.HurtObject(harm.Effect, about.Object, detail)
	found.New, found.CRD, found.Version, found.Path = about.locate(harm.At), c.latest().Doc.Name, harm.Version, harm.Field
	found.Preexisting = harm.Preexisting
	if len(harm.Causes) > 0 {
		attribute(&found, harm.Causes[0])
	}
	return found
}

func attribute(found, b *finding.Finding) {
	found.CausedBy = &finding.Break{Rule: b.Rule, File: b.At().File, Line: b.At().Line, Path: b.Path, Message: b.Message, Cause: b.Cause()}
	found.Keyword, found.Change = b.Keyword, b.Change
}

// Merge adds what another survey has shown.
func (s *Survey) Merge(other *Survey) {
	s.Count.Checked += other.Count.Checked
	s.Count.InPart += other.Count.InPart
	s.Findings = append(s.Findings, other.Findings...)
	s.neverServed += other.neverServed
	s.blind = s.blind || other.blind
	s.markHurting(slices.Collect(maps.Keys(other.hurting)))
	for b, reasons := range other.doubted {
		s.markDoubted(b, reasons...)
	}
}

// MarkUnused marks the breaks among some findings that hurt none of the objects. It returns
// the findings that explain why a break is not marked although no object is known to be hurt.
func (s *Survey) MarkUnused(findings []finding.Finding) (explanations []finding.Finding) {
	for i := range findings {
		b := &findings[i]
		reasons, isDoubted := s.doubted[b]
		switch {
		case b.AlwaysCounts || rules.ReachOf(b) == rules.TheCluster || s.hurting[b] || s.blind:
		case isDoubted:
			explanations = append(explanations, reasons...)
		default:
			b.Unused = true
		}
	}
	return explanations
}

// Summary says in a sentence how many objects were checked.
func (s *Survey) Summary() string {
	sentence := fmt.Sprintf("Checked %d objects of the changed CRDs", s.Count.Checked)
	if s.Count.Checked == 1 {
		sentence = "Checked 1 object of the changed CRDs"
	}
	if s.Count.InPart > 0 {
		sentence += fmt.Sprintf(", %d of them only in part", s.Count.InPart)
	}
	if s.neverServed > 0 {
		sentence += fmt.Sprintf(" (%d in a version that neither side serves)", s.neverServed)
	}
	return sentence + "."
}
