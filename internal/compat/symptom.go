package compat

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/finding"
)

// symptom is what the new CRD has to do to an object for that to be a witness of one change, and not of another.
type symptom struct {
	focus *position
	// refused recognises the change's errors. Both paths are dotted. If it is nil, none count.
	refused func(err *field.Error, subject, focus string) bool
	// effects are the ways of reading back differently that count.
	effects []finding.Effect
	omit    omission
	// atOnce is for a client that sends its status to the main endpoint.
	atOnce bool
}

// omission says how a witness leaves out the focus. A search sees objects after defaulting, so it cannot.
type omission int

const (
	keep omission = iota
	leaveOut
	sendNull
)

func refusedThere(_ *field.Error, subject, focus string) bool { return subject == focus }

func refusedAsValue(err *field.Error, subject, focus string) bool {
	return subject == focus && err.Type != field.ErrorTypeRequired
}

func refusedThereOrBelow(_ *field.Error, subject, focus string) bool {
	return isAtOrBelow(subject, focus)
}

func refusedAtParent(_ *field.Error, subject, focus string) bool { return isAtOrBelow(focus, subject) }

func refusedAsDuplicate(err *field.Error, subject, focus string) bool {
	return isAtOrBelow(subject, focus) && err.Type == field.ErrorTypeDuplicate
}

func refusedByCombinator(err *field.Error, subject, focus string) bool {
	return subject == focus && strings.Contains(err.Detail, "validate")
}

// sighting is a symptom in one object.
type sighting struct {
	effect finding.Effect
	at     occurrence
	detail string
	// errors counts all that the new CRD objects to.
	errors int
}

// maxErrorsShown keeps a detail short where a combinator lists what each branch objects to.
const maxErrorsShown = 3

func (s symptom) refusal(sent apiserver.Object, reply apiserver.Reply) (sighting, bool) {
	if s.refused == nil || len(reply.Errors) == 0 {
		return sighting{}, false
	}
	// A default may have brought the focus in.
	for _, at := range slices.Concat(s.focus.occurrences(sent), s.focus.occurrences(reply.Object)) {
		unrelated := func(err *field.Error) bool { return !s.refused(err, subjectOf(err), at.dotted()) }
		shown := slices.DeleteFunc(slices.Clone(reply.Errors), unrelated)
		if len(shown) == 0 && len(slices.DeleteFunc(slices.Clone(reply.Masked), unrelated)) > 0 {
			shown = reply.Errors
		}
		if len(shown) > 0 {
			return sighting{effect: finding.Rejected, at: at, detail: joinErrors(shown), errors: len(reply.Errors)}, true
		}
	}
	return sighting{}, false
}

func joinErrors(errs field.ErrorList) string {
	var texts []string
	for _, err := range errs {
		texts = append(texts, strings.TrimPrefix(err.Error(), "<nil>: "))
	}
	// The validators walk maps, so their order changes from run to run.
	slices.Sort(texts)
	texts = slices.Compact(texts)
	return strings.Join(texts[:min(len(texts), maxErrorsShown)], "; ")
}

func (s symptom) alteration(sent, was apiserver.Object, now apiserver.Reply) (sighting, bool) {
	for _, at := range s.focus.occurrences(was) {
		_, wasSent := at.in(sent)
		before, wasThere := at.in(was)
		after, isThere := at.in(now.Object)
		seen := sighting{effect: finding.Defaulted, at: at}
		switch {
		case wasThere == isThere && solver.SameValue(before, after):
			continue
		case wasSent && !isThere:
			seen.effect, seen.detail = finding.Pruned, fmt.Sprintf("the server drops %s", at)
			if slices.Contains(now.Unknown, at.String()) {
				seen.detail = fmt.Sprintf("strict decoding error: unknown field %q; without strict validation, and in stored objects, it is dropped", at)
			}
		case !isThere:
			seen.detail = fmt.Sprintf("%s is absent, where it read back as %s", at, describe(before))
		case !wasThere:
			seen.detail = fmt.Sprintf("%s reads back as %s, where it was absent", at, describe(after))
		default:
			seen.detail = fmt.Sprintf("%s reads back as %s, where it was %s", at, describe(after), describe(before))
		}
		if slices.Contains(s.effects, seen.effect) {
			return seen, true
		}
	}
	return sighting{}, false
}
