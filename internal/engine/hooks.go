package engine

// Hooks let a front end steer statements. Any may be nil.
type Hooks struct {
	// Postpone is asked before MAINTAIN opens a table, with the name that its rows
	// show. Unless it returns "", the table is skipped with that reason.
	Postpone func(table string) (reason string)
}

// Postponed asks Postpone, if there is one.
func (h Hooks) Postponed(table string) (reason string) {
	if h.Postpone == nil {
		return ""
	}
	return h.Postpone(table)
}
