package engine

import "context"

// Hooks let a front end steer statements. Any may be nil.
type Hooks struct {
	// Postpone is asked before MAINTAIN opens a table, with the name that its rows
	// show. Unless it returns "", the table is skipped with that reason.
	Postpone func(table string) (reason string)
	// Confirm is asked between planning and running a statement that destroys much
	// at a stroke. Unless it returns true, the statement fails and changes nothing.
	Confirm func(ctx context.Context, question Confirmation) bool
}

// Confirmation is a plan that waits for a yes.
type Confirmation struct {
	// Risk completes "This statement …".
	Risk string
	// Plan holds the lines that EXPLAIN would print.
	Plan []string
}

// Postponed asks Postpone, if there is one.
func (h Hooks) Postponed(table string) (reason string) {
	if h.Postpone == nil {
		return ""
	}
	return h.Postpone(table)
}
