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

// harm is what the new CRD has to do to an object for that to be a witness of one change, and not of another.
type harm struct {
	target *pair
	// refused recognises the change's errors. Both paths are dotted. If it is nil, none count.
	refused func(err *field.Error, subject, target string) bool
	// effects are the ways of reading back differently that count.
	effects []finding.Effect
	omit    omission
	// atOnce is for a client that sends its status to the main endpoint.
	atOnce bool
}

// omission says how a witness leaves out the target. A search sees objects after defaulting, so it cannot.
type omission int

const (
	keep omission = iota
	leaveOut
	sendNull
)

func refusedThere(_ *field.Error, subject, target string) bool { return subject == target }

func refusedAsValue(err *field.Error, subject, target string) bool {
	return subject == target && err.Type != field.ErrorTypeRequired
}

func refusedThereOrBelow(_ *field.Error, subject, target string) bool {
	return isAtOrBelow(subject, target)
}

func refusedAtParent(_ *field.Error, subject, target string) bool {
	return isAtOrBelow(target, subject)
}

func refusedAsDuplicate(err *field.Error, subject, target string) bool {
	return isAtOrBelow(subject, target) && err.Type == field.ErrorTypeDuplicate
}

func refusedByCombinator(err *field.Error, subject, target string) bool {
	return subject == target && strings.Contains(err.Detail, "validate")
}

// observation is the harm as one object shows it.
type observation struct {
	effect finding.Effect
	at     valuePath
	detail string
	// errors counts all that the new CRD objects to.
	errors int
}

// maxErrorsShown keeps a detail short where a combinator lists what each branch objects to.
const maxErrorsShown = 3

func (s harm) refusal(sent apiserver.Object, reply apiserver.Reply) (observation, bool) {
	if s.refused == nil || len(reply.Errors) == 0 {
		return observation{}, false
	}
	// A default may have brought the target in.
	for _, at := range slices.Concat(valuePaths(s.target, sent), valuePaths(s.target, reply.Object)) {
		unrelated := func(err *field.Error) bool { return !s.refused(err, subjectOf(err), at.dotted()) }
		shown := slices.DeleteFunc(slices.Clone(reply.Errors), unrelated)
		if len(shown) == 0 && len(slices.DeleteFunc(slices.Clone(reply.Masked), unrelated)) > 0 {
			shown = reply.Errors
		}
		if len(shown) > 0 {
			return observation{effect: finding.Rejected, at: at, detail: joinErrors(shown), errors: len(reply.Errors)}, true
		}
	}
	return observation{}, false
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

func (s harm) alteration(sent, was apiserver.Object, now apiserver.Reply) (observation, bool) {
	for _, at := range valuePaths(s.target, was) {
		_, wasSent := at.in(sent)
		before, wasThere := at.in(was)
		after, isThere := at.in(now.Object)
		seen := observation{effect: finding.Defaulted, at: at}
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
	return observation{}, false
}
