// Package datafile reads and writes Parquet files.
package datafile

import (
	"context"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

var errPending = errors.ErrUnsupported

// Reader is an open Parquet file. It is safe for concurrent use.
type Reader struct{}

// RowGroup describes one row group of a file.
type RowGroup struct {
	// FirstRow is the position in the file of the first of its Rows stored rows.
	FirstRow, Rows int64
	// DeletedRows counts the rows that a TableFile leaves out.
	DeletedRows int64
	// Size is its bytes in the file, and RawSize those before compression.
	Size, RawSize int64
}

// Open reads a file's footer.
func Open(ctx context.Context, store storage.Store, location string) (*Reader, error) {
	return nil, errPending
}

// OpenBytes opens a file that is in memory. The location is for errors.
func OpenBytes(location string, data []byte) (*Reader, error) { return nil, errPending }

// Close releases the file. Batches stay valid.
func (r *Reader) Close() {}

// Rows counts the stored rows.
func (r *Reader) Rows() int64 { return 0 }

// RowGroups describes the row groups in order.
func (r *Reader) RowGroups() []RowGroup { return nil }

// Schema returns the file's own columns.
func (r *Reader) Schema() (table.Schema, error) { return nil, errPending }

// Read streams all rows as these columns, found by name. Missing ones are NULL.
func (r *Reader) Read(ctx context.Context, columns table.Schema) table.Batches { return nil }

// ReadRowGroup is Read for one row group.
func (r *Reader) ReadRowGroup(ctx context.Context, group int, columns table.Schema) table.Batches {
	return nil
}

// Stats returns a row group's trustworthy statistics for these columns, found by name.
func (r *Reader) Stats(group int, columns table.Schema) table.Stats { return nil }

// Selection says what to read of a table's file.
type Selection struct {
	// Columns are fields of the snapshot's schema, partition columns included,
	// in any order. Structs may lack fields. With none, batches only count rows.
	Columns table.Schema
	// Keep, if set, is asked whether a row group is worth reading.
	Keep func(table.Stats) bool
	// Positions adds a last column, PositionColumn.
	Positions bool
}

// PositionColumn holds each row's position among its file's stored rows.
var PositionColumn = table.Field{Name: "_row_position", Type: table.Of(table.Long)}

// Scan streams the live rows of one file of a snapshot.
func Scan(ctx context.Context, store storage.Store, snapshot *table.Snapshot, file *table.File, selection Selection) table.Batches {
	return nil
}

// TableFile is an open data file of a snapshot. It is safe for concurrent use.
type TableFile struct{}

// OpenTableFile reads a file's footer and which of its rows are deleted.
func OpenTableFile(ctx context.Context, store storage.Store, snapshot *table.Snapshot, file *table.File) (*TableFile, error) {
	return nil, errPending
}

// Close releases the file. Batches stay valid.
func (f *TableFile) Close() {}

// RowGroups describes the row groups in order.
func (f *TableFile) RowGroups() []RowGroup { return nil }

// Stats describes a row group's stored rows, partition columns included.
func (f *TableFile) Stats(group int) table.Stats { return nil }

// Read streams the live rows of the whole file.
func (f *TableFile) Read(ctx context.Context, selection Selection) table.Batches { return nil }

// ReadRowGroup streams the live rows of one row group.
func (f *TableFile) ReadRowGroup(ctx context.Context, group int, selection Selection) table.Batches {
	return nil
}

// Layout returns the file's own Parquet schema as a layout for the snapshot's
// StoredSchema, or false if it is no valid form of it.
func (f *TableFile) Layout() (*Layout, bool) { return nil, false }

// CanCopy reports whether a row group may be copied byte for byte into a file
// of this layout. Whether it is large enough to be worth it is not judged.
func (f *TableFile) CanCopy(group int, layout *Layout) bool { return false }

// Layout is how a table schema is stored in Parquet. It may be shared.
type Layout struct{}

// NewLayout returns our own layout for these columns.
func NewLayout(columns table.Schema) (*Layout, error) { return nil, errPending }

// Key is equal for layouts with identical Parquet schemas.
func (l *Layout) Key() string { return "" }

// Compression says how pages are compressed.
type Compression struct {
	// Codec is a name such as snappy or zstd; "" is snappy.
	Codec string
	// Harder spends more time for a smaller file.
	Harder bool
}

// Encoder builds row groups in memory, one at a time, reusing its buffers. It
// keeps no batch. Each goroutine needs its own.
type Encoder struct{}

// NewEncoder returns an encoder of batches that have the layout's columns.
func NewEncoder(layout *Layout, compression Compression) (*Encoder, error) { return nil, errPending }

// Append adds rows to the row group. After an error the encoder is unusable.
func (e *Encoder) Append(batch arrow.RecordBatch) error { return errPending }

// Rows counts the rows appended since the last Finish.
func (e *Encoder) Rows() int64 { return 0 }

// Size estimates the encoded size of those rows.
func (e *Encoder) Size() int64 { return 0 }

// Finish returns the row group and starts an empty one.
func (e *Encoder) Finish() *Encoded { return nil }

// Encoded is a row group that is ready to be appended to a file.
type Encoded struct {
	Rows, Size int64
}

// Writer joins row groups into a new file. It is not safe for concurrent use.
type Writer struct{}

// Create starts a file. Abort may be deferred.
func Create(ctx context.Context, store storage.Store, location string, layout *Layout) (*Writer, error) {
	return nil, errPending
}

// Append adds a row group that was encoded for the writer's layout.
func (w *Writer) Append(group *Encoded) error { return errPending }

// Copy adds a row group of another file, for which CanCopy holds.
func (w *Writer) Copy(ctx context.Context, source *TableFile, group int) error { return errPending }

// Rows counts the rows so far.
func (w *Writer) Rows() int64 { return 0 }

// Size counts the bytes so far.
func (w *Writer) Size() int64 { return 0 }

// Close makes the file durable, reopens it to check it, and describes it;
// Partition and Ordering are the caller's to fill. If it fails, no file is left.
func (w *Writer) Close(ctx context.Context) (table.NewFile, error) {
	return table.NewFile{}, errPending
}

// Abort discards the file unless Close was called.
func (w *Writer) Abort() {}

// WriteAll writes a stream of rows to out as one whole file.
func WriteAll(out io.Writer, rows table.Rows, compression Compression) error { return errPending }
