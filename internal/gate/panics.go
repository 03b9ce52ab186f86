package gate

import (
	"errors"
	"fmt"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/rules"
)

// panicError is a bug of ours that one file set off. It fails that file and spares the others.
type panicError struct{ cause string }

func (p panicError) Error() string { return "crdgate failed: " + p.cause }

// catch, when deferred, turns a panic into a panicError.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = panicError{cause: fmt.Sprint(cause)}
	}
}

// asFailure returns the finding for an error that was a panic.
func asFailure(err error, path string) (finding.Finding, bool) {
	if panicked, ok := errors.AsType[panicError](err); ok {
		return rules.Failed(path, panicked.cause), true
	}
	return finding.Finding{}, false
}
