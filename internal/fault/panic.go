package fault

import (
	"fmt"
	"runtime/debug"
)

// Panic is the cause of an internal error: a recovered panic.
type Panic struct {
	Value string
	// Stack is the trace of the goroutine that panicked.
	Stack string
}

func (p *Panic) Error() string { return p.Value }

// Recover turns a panic into an internal error in *err. It must be deferred.
func Recover(err *error) {
	if value := recover(); value != nil {
		*err = New("INTERNAL_ERROR", "lakesql met a bug of its own").
			WithCause(&Panic{Value: fmt.Sprint(value), Stack: string(debug.Stack())}).
			WithState("every table is at a whole version; DESCRIBE HISTORY shows whether a change was committed").
			WithNext("please report this, with the statement and the trace")
	}
}

// Guard makes work return its panic as an internal error. Every goroutine's work
// needs it, as in group.Go(fault.Guard(work)): no other goroutine can recover it.
func Guard(work func() error) func() error {
	return func() (err error) {
		defer Recover(&err)
		return work()
	}
}
