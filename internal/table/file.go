package table

import (
	"context"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
)

// Unknown stands for a count that the table's metadata does not give.
const Unknown = -1

// File is a live data file of a snapshot.
type File struct {
	Location string
	Size     int64
	Modified time.Time
	// Partition holds one value for each field of Spec or, if that is nil, for
	// each of the snapshot's PartitionColumns.
	Partition []Value
	// Spec is the one that the file was written under, which need not be the
	// snapshot's. Files of one spec share the pointer.
	Spec *PartitionSpec
	// Rows counts stored rows, deleted ones included, or is Unknown.
	Rows int64
	// DeletedRows counts the stored rows that are marked as deleted.
	DeletedRows int64
	// DeletesUncounted says that only Source.Deleted can tell how many rows are
	// deleted, if any. DeletedRows is then a mere estimate, and often 0.
	DeletesUncounted bool
	// SharedDeletes is the file's part, by its rows, of the deletes that may apply to
	// it or to others and are not in DeletedRows. It is a guess, to plan upkeep by.
	SharedDeletes int64
	// Origin is nil unless the file's rows have ids.
	Origin   *Origin
	Ordering Ordering
	Source   FileSource
}

// LiveRows counts the rows that a reader sees, or is Unknown.
func (f *File) LiveRows() int64 {
	if f.Rows == Unknown || f.DeletesUncounted {
		return Unknown
	}
	return f.Rows - f.DeletedRows
}

// HasDeletes reports whether any stored row may be deleted.
func (f *File) HasDeletes() bool { return f.DeletedRows > 0 || f.DeletesUncounted }

// CountDeleted counts the deleted rows exactly, and reads files if it must.
func (f *File) CountDeleted(ctx context.Context) (int64, error) {
	if !f.DeletesUncounted {
		return f.DeletedRows, nil
	}
	deleted, err := f.Source.Deleted(ctx)
	if err != nil || deleted == nil {
		return 0, err
	}
	return int64(deleted.GetCardinality()), nil
}

// FileSource is the format's own record of a file. It supplies what is too
// costly to decode for every file.
type FileSource interface {
	// Stats decodes the file's statistics, partition columns included.
	Stats() Stats
	// Deleted loads the positions of deleted rows, or nil if there are none.
	Deleted(ctx context.Context) (*roaring64.Bitmap, error)
}

// Ordering records how a rewrite arranged a file, so that later runs neither
// repeat nor undo the work. The zero value is no arrangement.
type Ordering struct {
	// ZOrderBy lists the columns that the file is clustered by, by logical name.
	ZOrderBy []Path
	// Run is shared by the files that were clustered together.
	Run string
	// Provider names what clustered the file, such as Liquid. A Z-order has none.
	Provider string
	// VOrder marks a file that was sorted and compressed for size.
	VOrder bool
	// TableOrder marks a new file whose rows follow the table's own sort order.
	TableOrder bool
}

// Stats describes the rows of a file or row group.
type Stats interface {
	// Column returns what is known of a column or struct field, named as the
	// schema spells it. With nothing known that is NoStats.
	Column(path Path) ColumnStats
}

// ColumnStats bounds one column's values, in the column's current type.
type ColumnStats struct {
	// Min and Max enclose every non-NULL value, and need not occur. NULL means
	// no bound.
	Min, Max Value
	// NaNCovered says that Max is NaN if any value is. Without it, a
	// floating-point column may hold NaN whatever its bounds say.
	NaNCovered bool
	// Nulls of the Rows stored rows are NULL. Either may be Unknown.
	Nulls, Rows int64
	// MayHold, if set, is false of some values within the bounds that no row has.
	MayHold func(Value) bool
}

// NoStats is what is known of a column without statistics.
var NoStats = ColumnStats{Nulls: Unknown, Rows: Unknown}

// NewFile is a data file that has been written but not committed.
type NewFile struct {
	Location  string
	Size      int64
	Partition []Value
	// Spec is what Partition follows. Nil means the snapshot's own partitioning.
	Spec *PartitionSpec
	Rows int64
	// Columns describes each column and struct field that is not itself a struct.
	Columns  []LeafStats
	Ordering Ordering
}

// LeafStats is the statistics of one field of a NewFile.
type LeafStats struct {
	Path Path
	ColumnStats
}
