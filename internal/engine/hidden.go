package engine

// Hidden holds a value behind no exported field or method, so that a public type
// can embed it and show nothing.
type Hidden[T any] struct{ held T }

func (h Hidden[T]) reveal() T { return h.held }

// Hide puts a value where only Of finds it.
func Hide[T any](value T) Hidden[T] { return Hidden[T]{value} }

// Of returns the Session of an *executor.Session, or the table.Schema of an *executor.Result.
func Of[T any](public interface{ reveal() T }) T { return public.reveal() }
