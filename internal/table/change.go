package table

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/fault"
)

// Change is what one commit does to the snapshot that it was planned on.
type Change struct {
	Operation Operation
	Added     []NewFile
	Removed   []*File
	// Thinned stay in the table with more rows deleted. It needs Layout.MarksDeletes.
	Thinned []Thinned
	// Feed, unless empty, records every row that the commit changes. Its files
	// hold StoredSchema, then ChangeKindColumn.
	Feed []NewFile
	// KeepsRows asserts that Added holds exactly the live rows of Removed, each
	// in the partition, and under the spec, that it was in.
	KeepsRows bool
	// Repartitions says that the rows kept need not stay in their partitions.
	Repartitions bool
	// Read says which partitions the change depended on, so that a concurrent
	// change to them is a conflict. Nil means that it read nothing.
	Read func(partition []Value) bool
	// Started is when the first added file was begun. A concurrent VACUUM with a
	// later cutoff may have deleted it.
	Started    time.Time
	Properties PropertyChange
	// IdentityMarks are the furthest values that Added gave to identity columns, by name.
	IdentityMarks map[string]int64
	// Marks are numbers that the table keeps by name, whatever becomes of its rows.
	// A concurrent commit that sets one of the names is a conflict.
	Marks map[string]int64
}

// NewFiles returns the files that were written for the change.
func (c Change) NewFiles() []NewFile { return slices.Concat(c.Added, c.Feed) }

// Placement is what the rows of a new file have in common.
type Placement struct {
	// Spec is what Partition follows. Nil means the snapshot's own partitioning.
	Spec      *PartitionSpec
	Partition []Value
	Ordering  Ordering
}

// RowStatement is a statement that takes some rows out of files.
type RowStatement uint8

// The statements for which a table may choose between marking and copying.
const (
	Deleting RowStatement = iota
	Updating
	Merging
)

// Marks reports whether a statement marks the rows that it takes out of a file.
func (l Layout) Marks(statement RowStatement) bool {
	return l.MarksDeletes && !slices.Contains(l.CopiesFor, statement)
}

// Thinned is a file and the positions of all its deleted rows, old and new.
type Thinned struct {
	File    *File
	Deleted *roaring64.Bitmap
}

// ChangeKindColumn says what happened to a row of a change feed.
var ChangeKindColumn = Column("_change_type", Of(String))

// The values of ChangeKindColumn.
const (
	RowInserted     = "insert"
	RowDeleted      = "delete"
	RowBeforeUpdate = "update_preimage"
	RowAfterUpdate  = "update_postimage"
)

// Operation is how a commit shows in the history.
type Operation struct {
	Name       string
	Parameters map[string]string
	Metrics    map[string]int64
	// UserMetadata is the user's own note.
	UserMetadata string
}

// PropertyChange sets and removes table properties, as the user spelled them.
type PropertyChange struct {
	Set   map[string]string
	Unset []string
	// IfExists tolerates removing a property that is not set.
	IfExists bool
}

// PropertyPreview is the checked outcome of a PropertyChange.
type PropertyPreview struct {
	// Set and Unset are spelled as they will be stored.
	Set      map[string]string
	Unset    []string
	Protocol Protocol
	Notices  []fault.Notice
}

// Receipt describes a commit that happened.
type Receipt struct {
	Version int64
	// Notices report follow-up work, such as a checkpoint, that failed.
	Notices []fault.Notice
}

// OutcomeUnknown is the class of the only commit error after which the commit
// may exist. Its new files must then be kept.
const OutcomeUnknown = "COMMIT_OUTCOME_UNKNOWN"

// CannotTell is the error of that class, for whether something happened. It takes
// its cause as text: a wrapped cancellation would turn it into a plain interruption.
func CannotTell(whether, cause string) error {
	return fault.New(OutcomeUnknown, "cannot tell whether %s", whether).
		WithCause(errors.New(cause)).WithState("the commit may exist, so its new files were kept").
		WithNext("look for it in DESCRIBE HISTORY before running the statement again")
}

// Definition is what CREATE TABLE asks for.
type Definition struct {
	Schema       Schema
	Partitioning []PartitionTerm
	ClusterBy    []Path
	Description  string
	Properties   map[string]string
	// Rules are by the schema's names for columns.
	Rules map[string]ColumnRule
}

// PartitionTerm is one entry of PARTITIONED BY.
type PartitionTerm struct {
	Column Path
	// Transform is years, months, days, hours, bucket or truncate, or "" for the
	// column as it is. The last two take a Width.
	Transform string
	Width     int32
}

// PartitionBy returns the terms that take columns as they are.
func PartitionBy(columns ...string) []PartitionTerm {
	var terms []PartitionTerm
	for _, name := range columns {
		terms = append(terms, PartitionTerm{Column: Path{name}})
	}
	return terms
}

// String spells the term as a PartitionField's Title does.
func (t PartitionTerm) String() string {
	switch {
	case t.Transform == "":
		return t.Column.String()
	case t.Width > 0:
		return fmt.Sprintf("%s(%d, %s)", t.Transform, t.Width, t.Column)
	default:
		return fmt.Sprintf("%s(%s)", t.Transform, t.Column)
	}
}

// Commit is one entry of a table's history. Absent details are zero or nil.
type Commit struct {
	Version        int64
	Time           time.Time
	UserID         string
	UserName       string
	Operation      string
	Parameters     map[string]string
	Job            map[string]string
	Notebook       map[string]string
	ClusterID      string
	ReadVersion    *int64
	IsolationLevel string
	IsBlindAppend  *bool
	Metrics        map[string]string
	UserMetadata   string
	Engine         string
}
