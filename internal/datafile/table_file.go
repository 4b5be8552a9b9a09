package datafile

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Selection says what to read of a table's file.
type Selection struct {
	// Columns are fields of the snapshot's schema, partition columns included,
	// or of its Lineage, in any order. Structs may lack fields.
	// With none, batches only count rows.
	Columns table.Schema
	// Positions adds a last column, of each row's position among the file's stored rows.
	Positions bool
}

var positionColumn = table.Field{Name: "_row_position", Type: table.Of(table.Long)}

// Scan streams the live rows of one file of a snapshot.
func Scan(ctx context.Context, store storage.Store, snapshot *table.Snapshot, file *table.File, selection Selection) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		opened, err := OpenTableFile(ctx, store, snapshot, file)
		if err != nil {
			return err
		}
		defer opened.Close()
		return batch.Each(opened.Read(ctx, selection), emit)
	})
}

// TableFile is an open data file of a snapshot. It is safe for concurrent use.
type TableFile struct {
	reader   *Reader
	snapshot *table.Snapshot
	file     *table.File
	matching matching
	// deleted is nil if no row is.
	deleted *roaring64.Bitmap
	// adoption is worked out when first asked for.
	adoption func() *adoption
}

// OpenTableFile reads a file's footer and which of its rows are deleted.
func OpenTableFile(ctx context.Context, store storage.Store, snapshot *table.Snapshot, file *table.File) (*TableFile, error) {
	return openTableFile(ctx, store, snapshot, file, SmallRemoteFile)
}

func openTableFile(ctx context.Context, store storage.Store, snapshot *table.Snapshot, file *table.File, whole int64) (*TableFile, error) {
	reader, err := open(ctx, store, file.Location, file.Size, whole)
	if err != nil {
		return nil, err
	}
	f := &TableFile{reader: reader, snapshot: snapshot, file: file, matching: matchingOf(snapshot, file)}
	f.adoption = sync.OnceValue(f.adopt)
	if err := f.loadDeleted(ctx); err != nil {
		reader.Close()
		return nil, err
	}
	return f, nil
}

func matchingOf(snapshot *table.Snapshot, file *table.File) matching {
	how := matching{byID: snapshot.Layout.MatchByID, mapsNames: snapshot.Layout.MapsNames}
	if file.Spec == nil {
		return how
	}
	how.implied = map[int32]table.Value{}
	for i, field := range file.Spec.Fields {
		if source, _, ok := snapshot.Schema.Find(field.Source); ok && field.Transform == table.IdentityTransform {
			how.implied[source.ID] = file.Partition[i]
		}
	}
	return how
}

func (f *TableFile) loadDeleted(ctx context.Context) error {
	deleted, err := f.file.Source.Deleted(ctx)
	if err != nil || deleted == nil || deleted.IsEmpty() {
		return err
	}
	if last := deleted.Maximum(); last >= uint64(f.reader.Rows()) {
		return unreadable(f.file.Location, fmt.Errorf("it has %d rows, but the row at position %d is marked as deleted", f.reader.Rows(), last))
	}
	f.deleted = deleted
	var before uint64
	for i, group := range f.reader.groups {
		if group.Rows > 0 {
			through := deleted.Rank(uint64(group.FirstRow + group.Rows - 1))
			f.reader.groups[i].DeletedRows, before = int64(through-before), through
		}
	}
	return nil
}

// Close releases the file. Batches stay valid.
func (f *TableFile) Close() { f.reader.Close() }

// RowGroups describes the row groups in order.
func (f *TableFile) RowGroups() []RowGroup { return f.reader.groups }

// Stats describes a row group's stored rows, partition columns included.
func (f *TableFile) Stats(group int) table.Stats { return tableStats{file: f, group: group} }

type tableStats struct {
	file  *TableFile
	group int
}

func (s tableStats) Column(path table.Path) table.ColumnStats {
	f := s.file
	if len(path) == 1 {
		if value, ok := f.partitionValue(path[0]); ok {
			stats := table.ColumnStats{Min: value, Max: value, NaNCovered: true, Rows: f.reader.groups[s.group].Rows}
			if value.IsNull() {
				stats.Nulls = stats.Rows
			}
			return stats
		}
	}
	return groupStats{reader: f.reader, group: s.group, columns: f.snapshot.Schema, matching: f.matching}.Column(path)
}

func (f *TableFile) partitionValue(column string) (table.Value, bool) {
	if index := f.snapshot.PartitionColumns.Index(column); index >= 0 {
		return f.file.Partition[index], true
	}
	return table.Null, false
}

// Read streams the live rows of the whole file.
func (f *TableFile) Read(ctx context.Context, selection Selection) table.Batches {
	return f.read(ctx, everyGroup(f.reader.groups), selection)
}

// ReadRowGroup streams the live rows of one row group.
func (f *TableFile) ReadRowGroup(ctx context.Context, group int, selection Selection) table.Batches {
	return f.read(ctx, []int{group}, selection)
}

func (f *TableFile) read(ctx context.Context, groups []int, selection Selection) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		live := slices.DeleteFunc(groups, func(index int) bool { return f.reader.groups[index].DeletedRows == f.reader.groups[index].Rows })
		scan := newTableScan(f, selection)
		bindings, err := f.reader.bind(scan.stored, f.matching)
		if err != nil {
			return err
		}
		for piece, err := range f.reader.pieces(ctx, live, bindings) {
			var rows arrow.RecordBatch
			if err == nil {
				rows, err = scan.complete(piece)
			}
			if err == nil {
				err = emit(rows)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// tableScan turns a file's stored rows into the table's rows.
type tableScan struct {
	file      *TableFile
	selection Selection
	schema    *arrow.Schema
	// stored is the selected columns that come from the file.
	stored table.Schema
	// constants holds, for each selected partition column, an array to take slices of.
	constants []arrow.Array
}

func newTableScan(file *TableFile, selection Selection) *tableScan {
	scan, output := &tableScan{file: file, selection: selection}, selection.Columns
	if selection.Positions {
		output = append(slices.Clip(output), positionColumn)
	}
	scan.schema, scan.constants = output.Arrow(), make([]arrow.Array, len(selection.Columns))
	for i, column := range selection.Columns {
		if value, ok := file.partitionValue(column.Name); ok {
			scan.constants[i] = table.Repeat(column.Type, value, int(min(batchRows, file.reader.Rows())))
			continue
		}
		if file.isLineage(column.Name) {
			column.ID = 0 // found by name, since older files store it without an id
		}
		scan.stored = append(scan.stored, column)
	}
	return scan
}

func (s *tableScan) complete(stored piece) (arrow.RecordBatch, error) {
	live, rows := s.file.liveRows(stored), stored.rows
	if live != nil {
		rows = len(live)
	}
	columns := make([]arrow.Array, 0, s.schema.NumFields())
	for i, constant := range s.constants {
		if constant != nil {
			columns = append(columns, array.NewSlice(constant, 0, int64(rows)))
			continue
		}
		column := stored.columns[0]
		stored.columns = stored.columns[1:]
		var err error
		if name := s.selection.Columns[i].Name; s.file.isLineage(name) {
			if column, err = s.file.withOrigin(name, column, stored.firstRow); err != nil {
				return nil, err
			}
		}
		if live != nil {
			if column, err = batch.TakeArray(column, live); err != nil {
				return nil, err
			}
		}
		columns = append(columns, column)
	}
	if s.selection.Positions {
		positions := make([]int64, rows)
		for i := range positions {
			if positions[i] = stored.firstRow + int64(i); live != nil {
				positions[i] = stored.firstRow + int64(live[i])
			}
		}
		columns = append(columns, batch.Integers(positions))
	}
	return array.NewRecordBatch(s.schema, columns, int64(rows)), nil
}

// liveRows returns which of a piece's rows are not deleted, or nil if all are live.
func (f *TableFile) liveRows(stored piece) []int32 {
	if f.deleted == nil {
		return nil
	}
	first := uint64(stored.firstRow)
	deleted := f.deleted.Iterator()
	deleted.AdvanceIfNeeded(first)
	if !deleted.HasNext() || deleted.PeekNext() >= first+uint64(stored.rows) {
		return nil
	}
	live := make([]int32, 0, stored.rows)
	for row := range stored.rows {
		if deleted.HasNext() && deleted.PeekNext() == first+uint64(row) {
			deleted.Next()
		} else {
			live = append(live, int32(row))
		}
	}
	return live
}
