// Package datafile is the one reader and the one writer of Parquet files.
//
// A file is read as the schema that the caller asks for: missing fields are
// NULL, narrower types are widened, the legacy calendar is rebased, and any
// other difference is an error. Scan and TableFile add what the table knows of
// the file: its partition values, deleted rows and the defaults of later fields.
//
// A file is written by joining row groups. Encoders build them in memory, in
// parallel; a Writer appends those, and copies others from existing files
// without decoding them.
//
// A damaged file gives an error that names it, and bounds are reported only
// when they are sure to enclose every value.
package datafile

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// smallFile is the size up to which a file is fetched in one read. Of a larger
// one, only the wanted columns are.
const smallFile = 64 << 10

// Reader is an open Parquet file. It is safe for concurrent use.
type Reader struct {
	location string
	file     io.ReaderAt
	// handle is nil, and whole is set, if the file is in memory.
	handle storage.Reader
	whole  []byte
	// remote says that each read of file is a request.
	remote bool

	footer   *parquet.Footer
	schema   *parquet.Schema
	calendar calendar
	groups   []RowGroup
}

// RowGroup describes one row group of a file.
type RowGroup struct {
	// FirstRow is the position in the file of the first of its Rows stored rows.
	FirstRow, Rows int64
	// DeletedRows counts the rows that a TableFile leaves out.
	DeletedRows int64
	// Size is its bytes in the file.
	Size int64
}

// Open reads a file's footer. The size that it should have, unless that is 0, spares an object store a request.
func Open(ctx context.Context, store storage.Store, location string, size int64) (*Reader, error) {
	return open(ctx, store, location, size, SmallRemoteFile)
}

// open takes a file of up to whole bytes from an object store in one request.
func open(ctx context.Context, store storage.Store, location string, size, whole int64) (*Reader, error) {
	remote, tail := storage.IsRemote(location), int64(remoteFooter)
	if !remote {
		whole = smallFile
	} else if size <= whole {
		tail = whole
	}
	handle, err := storage.OpenTail(ctx, store, location, size, tail)
	if err != nil {
		return nil, unreadable(location, err)
	}
	r := &Reader{location: location, file: handle, handle: handle, remote: remote}
	if handle.Size() <= whole {
		defer r.Close()
		data := make([]byte, handle.Size())
		if err := parquet.ReadFull(handle, data, 0); err != nil {
			return nil, unreadable(location, err)
		}
		return OpenBytes(location, data)
	}
	if err := r.readFooter(handle.Size()); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// OpenBytes opens a file that is in memory. The location is for errors.
func OpenBytes(location string, data []byte) (*Reader, error) {
	r := &Reader{location: location, file: bytes.NewReader(data), whole: data}
	if err := r.readFooter(int64(len(data))); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Reader) readFooter(size int64) (err error) {
	defer r.explain(&err)
	if r.footer, r.schema, err = parquet.ReadFooter(r.file, size); err != nil {
		return err
	}
	r.calendar = calendarOf(r.footer)
	var firstRow int64
	for _, stored := range r.footer.RowGroups {
		group := RowGroup{FirstRow: firstRow, Rows: stored.Rows}
		for i := range stored.Columns {
			group.Size += stored.Columns[i].Chunk.Size
		}
		r.groups, firstRow = append(r.groups, group), firstRow+group.Rows
	}
	return nil
}

// Close releases the file. Batches stay valid.
func (r *Reader) Close() {
	if r.handle != nil {
		_ = r.handle.Close() // nothing was written, so nothing can be lost
	}
}

// Rows counts the stored rows.
func (r *Reader) Rows() int64 { return r.footer.Rows }

// RowGroups describes the row groups in order.
func (r *Reader) RowGroups() []RowGroup { return r.groups }

// Schema returns the file's own columns.
func (r *Reader) Schema() (columns table.Schema, err error) {
	defer r.explain(&err)
	return storedFields(r.schema.Root.Children)
}

// StoresID reports whether the file has a field with an id.
func (r *Reader) StoresID(id int32) bool {
	return slices.ContainsFunc(r.schema.Elements, func(element parquet.Element) bool { return element.ID == id })
}

// Read streams all rows as these columns, found by name. Missing ones are NULL.
func (r *Reader) Read(ctx context.Context, columns table.Schema) table.Batches {
	return r.read(ctx, everyGroup(r.groups), columns)
}

// ReadRowGroup is Read for one row group.
func (r *Reader) ReadRowGroup(ctx context.Context, group int, columns table.Schema) table.Batches {
	return r.read(ctx, []int{group}, columns)
}

func (r *Reader) read(ctx context.Context, groups []int, columns table.Schema) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		bindings, err := r.bind(columns, matching{})
		if err != nil {
			return err
		}
		schema := columns.Arrow()
		for piece, err := range r.pieces(ctx, groups, bindings) {
			if err != nil {
				return err
			}
			if err := emit(array.NewRecordBatch(schema, piece.columns, int64(piece.rows))); err != nil {
				return err
			}
		}
		return nil
	})
}

// Stats returns a row group's trustworthy statistics for these columns, found by name.
func (r *Reader) Stats(group int, columns table.Schema) table.Stats {
	return groupStats{reader: r, group: group, columns: columns}
}

func everyGroup(groups []RowGroup) []int {
	indices := make([]int, len(groups))
	for i := range indices {
		indices[i] = i
	}
	return indices
}
