package delta

import (
	"context"
	"encoding/binary"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/partition"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/delta/uri"
	"github.com/lakesql/lakesql/internal/delta/vector"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// liveFile is a table.File together with its table.FileSource.
type liveFile struct {
	table.File
	state *state
	add   *action.Add
}

func (s *state) files() ([]*table.File, error) {
	live, files := make([]liveFile, len(s.logged.Files)), make([]*table.File, len(s.logged.Files))
	partitions, orderings := s.newPartitionReader(), s.newOrderingReader()
	for i, add := range s.logged.Files {
		location, err := uri.Resolve(s.table.root, add.Path)
		if err != nil {
			return nil, err
		}
		values, err := partitions.read(add.PartitionValues)
		if err != nil {
			return nil, fault.From(err).WithState("the log gives it for %s", location)
		}
		file := table.File{
			Location: location, Size: add.Size, Modified: fromMillis(add.ModificationTime), Partition: values,
			Rows: stats.Rows(add.Stats), Origin: originOf(add), Ordering: orderings.of(add), Source: &live[i],
		}
		if add.DeletionVector != nil {
			file.DeletedRows = add.DeletionVector.Cardinality
			if file.DeletedRows < 0 || file.Rows != table.Unknown && file.DeletedRows > file.Rows {
				return nil, misfitVector(location)
			}
		}
		live[i], files[i] = liveFile{File: file, state: s, add: add}, &live[i].File
	}
	return files, nil
}

func misfitVector(location string) error {
	return fault.New(vector.Corrupt, "the deletion vector of %s marks rows that the file does not have", location).
		WithNext("read a version from before it was written")
}

func (f *liveFile) Deleted(ctx context.Context) (*roaring64.Bitmap, error) {
	if f.add.DeletionVector == nil {
		return nil, nil
	}
	positions, err := vector.Read(ctx, f.state.table.store, f.state.table.root, f.add.DeletionVector)
	switch {
	case err != nil || positions.IsEmpty():
		return nil, err
	case f.Rows != table.Unknown && positions.Maximum() >= uint64(f.Rows):
		return nil, misfitVector(f.Location)
	default:
		return positions, nil
	}
}

func (f *liveFile) Stats() table.Stats { return &fileStats{file: f} }

// fileStats leaves the JSON alone for as long as only partition columns are asked for.
type fileStats struct {
	file   *liveFile
	parse  sync.Once
	stored *stats.File
}

func (s *fileStats) Column(path table.Path) table.ColumnStats {
	file := s.file
	if len(path) == 1 {
		if index := file.state.partitionColumns.Index(path[0]); index >= 0 {
			value := file.Partition[index]
			column := table.ColumnStats{Min: value, Max: value, NaNCovered: true, Rows: file.Rows}
			if value.IsNull() {
				column.Nulls = file.Rows
			}
			return column
		}
	}
	s.parse.Do(func() {
		s.stored = stats.Parse(file.add.Stats, stats.Context{
			Schema:     file.state.columns,
			Widened:    file.state.widened,
			HasDeletes: file.add.DeletionVector != nil,
			NaNCovered: file.add.Tags.Get(nanCoveredTag) == "true",
		})
	})
	return s.stored.Column(path)
}

// partitionReader parses each distinct partition once. Its results are shared.
type partitionReader struct {
	columns table.Schema
	known   map[string][]table.Value
	key     []byte
}

func (s *state) newPartitionReader() *partitionReader {
	return &partitionReader{columns: s.partitionColumns, known: map[string][]table.Value{}}
}

func (r *partitionReader) read(logged action.NullableMap) (_ []table.Value, err error) {
	r.key = r.key[:0]
	for _, column := range r.columns {
		text := logged.GetFold(column.NameInFiles())
		r.key = append(binary.AppendUvarint(r.key, uint64(len(text))), text...)
	}
	if values, ok := r.known[string(r.key)]; ok || len(r.columns) == 0 {
		return values, nil
	}
	values := make([]table.Value, len(r.columns))
	for i, column := range r.columns {
		if values[i], err = partition.Parse(column, logged.GetFold(column.NameInFiles())); err != nil {
			return nil, err
		}
	}
	r.known[string(r.key)] = values
	return values, nil
}
