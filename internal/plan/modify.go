package plan

// Modify is a DELETE, UPDATE, TRUNCATE or INSERT … REPLACE WHERE.
type Modify struct {
	Edits
	Kind ModifyKind
	// Predicate spells the statement's condition, or is "".
	Predicate string
}

// ModifyKind says which statement a Modify is.
type ModifyKind uint8

// The statements.
const (
	Delete ModifyKind = iota
	Update
	Truncate
	ReplaceWhere
)

// Explain implements Plan.
func (m *Modify) Explain() Step {
	verbs := [...]string{Delete: "Delete from ", Update: "Update ", Truncate: "Truncate ", ReplaceWhere: "Replace rows of "}
	return m.step(verbs[m.Kind] + m.Target.String())
}
