package table

// Rules bind whoever makes new rows for a table. Their expressions are SQL
// text over the table's logical column names.
type Rules struct {
	// Schema is the table's, with the CHAR and VARCHAR lengths inside nested types.
	Schema Schema
	// Columns has a rule for each column that has one, by the schema's name for it.
	Columns map[string]ColumnRule
	Checks  []Check
	// EmptyPartitionIsNull says that an empty partition value is stored as NULL.
	EmptyPartitionIsNull bool
}

// NullsEmpty reports whether a partition column has empty values that become NULL.
func (r Rules) NullsEmpty(column Field) bool {
	return r.EmptyPartitionIsNull && (column.Type.Kind == String || column.Type.Kind == Binary)
}

// ColumnRule says where a column's value comes from. At most one field is set.
type ColumnRule struct {
	// Default fills the column where no value is given.
	Default string
	// Generated is what the column must always equal.
	Generated string
	Identity  *Identity
}

// Identity numbers rows from the sequence Start, Start+Step, ….
type Identity struct {
	Start, Step int64
	// AllowsGiven lets a writer supply its own values.
	AllowsGiven bool
	// Mark is the furthest value handed out, or nil if none has been.
	Mark *int64
}

// Check is a condition that must be true, and so not NULL, of every row.
type Check struct {
	// Title names it in messages, as in "CHECK constraint positive".
	Title     string
	Condition string
	// Name is the one that ADD CONSTRAINT gave it, if it came that way.
	Name string
}

// Annotated is a Source whose definition may have parts that no statement can declare.
type Annotated interface {
	// Annotations names those that it has, as in "the sort order".
	Annotations() []string
}
