package executor

import "context"

// interruption is the context that a caller's statement runs under. However the
// caller's own context ends, this one is plainly cancelled, as by Ctrl-C. So no
// layer takes the caller's deadline for a slow server, or for a failure of a table.
type interruption struct {
	context.Context
	cancel context.CancelFunc
	caller context.Context
}

func newInterruption(caller context.Context) *interruption {
	own, cancel := context.WithCancel(context.WithoutCancel(caller))
	return &interruption{Context: own, cancel: cancel, caller: caller}
}

// watch passes on the end of the caller's context until stop is called. Between
// watches nothing is registered there, so a result that is never read holds nothing.
func (i *interruption) watch() (stop func() bool) { return context.AfterFunc(i.caller, i.cancel) }

// Err does not wait for the watch to notice.
func (i *interruption) Err() error {
	if i.caller.Err() != nil {
		i.cancel()
	}
	return i.Context.Err()
}
