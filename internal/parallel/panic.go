package parallel

import (
	"fmt"
	"runtime/debug"
)

// Panic is a bug in crdgate that one job set off.
type Panic struct {
	Cause string
	// Stack is that of the goroutine which panicked first.
	Stack string
}

func (p *Panic) Error() string { return "crdgate failed: " + p.Cause }

// Try runs a job, and returns its error, or its panic as a *Panic.
// A caller without an error to return may panic again with that, and the first stack is kept.
func Try(job func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Panic:
			err = cause
		default:
			err = &Panic{Cause: fmt.Sprint(cause), Stack: string(debug.Stack())}
		}
	}()
	return job()
}
