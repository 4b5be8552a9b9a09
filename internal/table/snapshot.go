package table

import (
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// NotCreated is the version of a table before its first commit.
const NotCreated = -1

// Snapshot is one version of a table. It never changes and may be shared.
type Snapshot struct {
	// Version names the version. Some formats draw it at random, so a greater one
	// need not be later.
	Version   int64
	Committed time.Time

	ID          string
	Description string
	Created     time.Time
	Schema      Schema
	// PartitionColumns are columns of Schema, in partition order, whose values
	// the table keeps apart from its files. A table with a Spec has none.
	PartitionColumns Schema
	// Spec, unless nil, is how new rows are partitioned by values derived from
	// their columns. It may have no fields.
	Spec              *PartitionSpec
	ClusteringColumns []Path
	// Properties are the stored properties, without defaults.
	Properties map[string]string
	Protocol   Protocol
	Layout     Layout

	// Files are the live files, oldest first.
	Files []*File

	// Notices are doubts about how the version was found.
	Notices []fault.Notice
	// Source is the format's own state behind the snapshot.
	Source SnapshotSource
}

// SnapshotSource is a format's own state behind a Snapshot.
type SnapshotSource interface {
	// HasStats reports whether writers keep bounds for a column or struct field.
	HasStats(path Path) bool
	// NewFileLocation returns an unused location for a data file.
	NewFileLocation(place Placement) string
	// NewChangeFileLocation is NewFileLocation for a file of Change.Feed.
	NewChangeFileLocation(place Placement) string
	// TargetFileSize returns the size that the table asks for, or 0.
	TargetFileSize() (int64, error)
	// Retention returns how long the table keeps its past.
	Retention() (Retention, error)
	// Mirrors names the lists of the table's files that other engines keep for
	// readers of other formats, and that commits leave out of date.
	Mirrors() []string
	// ListedProperties returns the rows of SHOW TBLPROPERTIES.
	ListedProperties() map[string]string
	// Rules returns what the table asks of new rows.
	Rules() (Rules, error)
	// Mark returns the number that the latest Change.Marks gave to a name.
	Mark(name string) (int64, bool)
	// Allows refuses, naming the feature, an access that cannot be honoured.
	Allows(access Access) error
}

// Access is a way of changing a table.
type Access uint8

// The kinds of access.
const (
	AlterMetadata Access = iota // change properties
	AppendRows                  // add rows
	RemoveRows                  // delete or overwrite rows
	RewriteFiles                // rearrange rows without changing them
	DeleteFiles                 // delete files that are no longer needed
)

// Protocol is what a reader or writer must support.
type Protocol struct {
	ReaderVersion, WriterVersion int32
	// Features is sorted, and includes those that the versions imply.
	Features []string
}

// Layout says how data files relate to the schema.
type Layout struct {
	// MatchByID finds columns in files by field id, not by name.
	MatchByID bool
	// MapsNames finds them by Field.MappedNames in a file that has no ids.
	MapsNames bool
	// StorePartitionColumns has new files hold the partition columns too, last.
	StorePartitionColumns bool
	// Codec is the table's own choice of Parquet codec in lower case, or "".
	Codec string
	// Exact has new files store each type in the one Parquet form that Iceberg
	// prescribes, whatever form the files that they replace had.
	Exact bool
	// Lineage is nil unless rows have ids that a rewrite must keep.
	Lineage *Lineage
	// MarksDeletes has deleted rows marked by position, so that their files stay.
	MarksDeletes bool
	// CopiesFor lists the statements that rewrite files all the same.
	CopiesFor []RowStatement
	// RecordsChanges asks for a Change.Feed, unless only whole files come and go.
	RecordsChanges bool
}

// Retention is how long a table keeps its past.
type Retention struct {
	// Files is how long a removed file is kept, and FilesProperty sets it.
	Files         time.Duration
	FilesProperty string
	// DefaultFiles is Files for a table that does not set it.
	DefaultFiles time.Duration
	// Log is how long a commit is kept.
	Log time.Duration
	// Versions is how many stay however old they are, or 0 if the format has no such count.
	Versions int64
	// ForbiddenBy is the format's own property that forbids deleting files, if it is set so.
	ForbiddenBy string
}

// Retain is the period that a statement's RETAIN gave.
type Retain struct {
	Period time.Duration
	// Version is the one that records it, or else the latest when it was given.
	Version int64
}

// After reports whether a RETAIN from a table's history is later than another, which may be nil.
func (r Retain) After(other *Retain) bool { return other == nil || r.Version > other.Version }

// StoredSchema returns the columns that new data files hold.
func (s *Snapshot) StoredSchema() Schema {
	stored := slices.DeleteFunc(slices.Clone(s.Schema), func(f Field) bool { return s.PartitionColumns.Index(f.Name) >= 0 })
	if s.Layout.StorePartitionColumns {
		stored = append(stored, s.PartitionColumns...)
	}
	return stored
}

// RewrittenSchema returns the columns of files whose rows come from other files:
// StoredSchema, then those of the Lineage.
func (s *Snapshot) RewrittenSchema() Schema {
	return append(s.StoredSchema(), s.Layout.Lineage.Columns()...)
}

// TotalSize adds up the sizes of files.
func TotalSize(files []*File) int64 {
	var total int64
	for _, file := range files {
		total += file.Size
	}
	return total
}
