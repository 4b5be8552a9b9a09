package table

import (
	"context"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// Evolver changes what a table makes of its data files, and touches none of them.
type Evolver interface {
	// PreviewColumns checks a change of columns without making it.
	PreviewColumns(base *Snapshot, change ColumnChange) (ColumnPreview, error)
	// AlterColumns commits a change of columns. The caller has checked the rows of
	// base against ColumnPreview.Required, so any later change to them is then a conflict.
	AlterColumns(ctx context.Context, base *Snapshot, change ColumnChange, userMetadata string) (Receipt, error)
	// Evolve returns base, with its files in order, as it would be after a change of columns.
	// A Commit on that snapshot also makes the change.
	Evolve(ctx context.Context, base *Snapshot, change ColumnChange) (*Snapshot, error)
	// PreviewConstraint checks a change of constraints, but no row, without making it.
	PreviewConstraint(base *Snapshot, change ConstraintChange) (ColumnPreview, error)
	// AlterConstraint commits a change of constraints. The caller has checked the
	// rows of base against a new one, so any later change to them is a conflict.
	AlterConstraint(ctx context.Context, base *Snapshot, change ConstraintChange, userMetadata string) (Receipt, error)
	// Redefine checks a definition that is to take the place of the table's. It
	// returns an empty snapshot of that definition, and a table whose Commit on it
	// also installs the definition and removes every file of base.
	Redefine(base *Snapshot, definition Definition) (Table, *Snapshot, error)
	// Adopt creates the table over existing files, on a base of version NotCreated.
	Adopt(ctx context.Context, base *Snapshot, adoption Adoption) (Receipt, error)
}

// ColumnChange adds, alters, renames or drops columns and struct fields: one of the four, or the first two.
// Its paths enter an array by "element", and a map by "key" or "value".
type ColumnChange struct {
	// Table is how advice should name the table.
	Table  string
	Add    []NewColumn
	Alter  []ColumnAlteration
	Rename *Renaming
	Drop   []Path
	// IfExists tolerates dropping a column that is not there.
	IfExists bool
}

// NewColumn is a column or struct field to add. It goes last unless First or After is set.
type NewColumn struct {
	// Parent is the struct that gets the field, or empty.
	Parent Path
	Field  Field
	First  bool
	After  string
}

// ColumnAlteration changes a column or struct field in place. What is unset stays.
type ColumnAlteration struct {
	Column Path
	// Type has the new type, with any length. Column may then be a part of an array or map.
	Type     *Field
	Comment  *string
	Nullable *bool
	First    bool
	After    string
}

// Moves reports whether the column is given a position.
func (a ColumnAlteration) Moves() bool { return a.First || a.After != "" }

// TypeStep describes the change of type.
func (a ColumnAlteration) TypeStep() string {
	return "widen column " + a.Column.String() + " to " + a.Type.TypeName()
}

// CommentStep describes the change of comment.
func (a ColumnAlteration) CommentStep() string {
	return "set the comment of column " + a.Column.String()
}

// NullStep describes the change of nullability.
func (a ColumnAlteration) NullStep() string {
	if *a.Nullable {
		return "allow NULL in column " + a.Column.String()
	}
	return "make column " + a.Column.String() + " NOT NULL"
}

// MoveStep describes the change of position.
func (a ColumnAlteration) MoveStep() string {
	if a.First {
		return "move column " + a.Column.String() + " first"
	}
	return "move column " + a.Column.String() + " after " + QuoteName(a.After)
}

// MoveAfter moves the field at an index to just after another, or first if that is -1.
// It reports whether the order changed.
func MoveAfter[F any](fields []F, index, sibling int) bool {
	to, moved := sibling, fields[index]
	if sibling < index {
		to++
	}
	copy(fields, slices.Insert(slices.Delete(slices.Clone(fields), index, index+1), to, moved))
	return to != index
}

// Renaming gives a column or struct field another name.
type Renaming struct {
	Column Path
	To     string
}

// ConstraintChange adds the CHECK constraint with a name, or drops it if Check is "".
type ConstraintChange struct {
	Name, Check string
	// IfExists tolerates dropping a constraint that is not there.
	IfExists bool
}

// ColumnPreview is the checked outcome of a ColumnChange or ConstraintChange.
type ColumnPreview struct {
	// Steps describe the change. With none, there is nothing to commit.
	Steps []string
	// Required are the fields that become NOT NULL, which no row may contradict.
	Required []Path
	Protocol Protocol
	Notices  []fault.Notice
}

// Adoption is the first version of a table whose files were there before it.
type Adoption struct {
	Files []AdoptedFile
	// NoStatistics records none, not even row counts.
	NoStatistics bool
	UserMetadata string
}

// AdoptedFile is someone's existing file. It is never discarded.
type AdoptedFile struct {
	NewFile
	Modified time.Time
}

// ColumnTaken is the error for adding a column, or renaming one, where there is one.
func ColumnTaken(path Path) error {
	return fault.New("FIELD_ALREADY_EXISTS", "the column %s already exists", path).WithNext("choose another name; letter case makes no difference")
}

// LastColumn is the error for dropping the only column of a table or a struct.
func LastColumn(path Path) error {
	return fault.New("DELTA_DROP_COLUMN_ON_SINGLE_FIELD_SCHEMA", "%s cannot be dropped, since no column would be left beside it", path).
		WithNext("add another first, or drop what holds it")
}
