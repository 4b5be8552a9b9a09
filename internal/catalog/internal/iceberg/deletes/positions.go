package deletes

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table/dv"

	"github.com/lakesql/lakesql/internal/table"
)

// The columns of a position delete file.
var (
	PathColumn     = table.Field{Name: "file_path", Type: table.Of(table.String), ID: 2147483546, MappedNames: []string{"file_path"}}
	PositionColumn = table.Field{Name: "pos", Type: table.Of(table.Long), ID: 2147483545, MappedNames: []string{"pos"}}
)

type positionsByPath = map[string]*roaring64.Bitmap

// positionsOf returns what a position delete file or a vector deletes of one data file, or nil.
func (x *Index) positionsOf(ctx context.Context, file iceberg.DataFile, path string) (*roaring64.Bitmap, error) {
	if IsVector(file) {
		return x.readVector(ctx, file)
	}
	kept := x.positions[file.FilePath()]
	if kept == nil {
		kept = new(once[positionsByPath]) // no other data file asks for it
	}
	all, err := kept.get(func() (positionsByPath, error) { return x.readPositions(ctx, file) })
	return all[path], err
}

func (x *Index) readPositions(ctx context.Context, file iceberg.DataFile) (positionsByPath, error) {
	stored, err := locate(file)
	if err != nil {
		return nil, err
	}
	all := positionsByPath{}
	for rows, err := range x.scan(ctx, stored, table.Schema{PathColumn, PositionColumn}) {
		if err != nil {
			return nil, err
		}
		paths, positions := rows.Column(0).(*array.String), rows.Column(1).(*array.Int64)
		var current *roaring64.Bitmap
		for row, position := range positions.Int64Values() {
			if paths.IsNull(row) || positions.IsNull(row) || position < 0 {
				return nil, fmt.Errorf("a row of %s lacks a path or a position", stored.Location)
			}
			if path := paths.Value(row); row == 0 || path != paths.Value(row-1) {
				if current = all[path]; current == nil {
					current = roaring64.New()
					all[strings.Clone(path)] = current
				}
			}
			current.Add(uint64(position))
		}
	}
	return all, nil
}

// readVector reads only its own blob of a Puffin file.
func (x *Index) readVector(ctx context.Context, file iceberg.DataFile) (*roaring64.Bitmap, error) {
	stored, err := locate(file)
	if err != nil {
		return nil, err
	}
	reader, err := x.Store.Open(ctx, stored.Location)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }() // nothing was written
	offset, size := *file.ContentOffset(), *file.ContentSizeInBytes()
	if offset < 0 || size < 0 || size > reader.Size()-offset {
		return nil, fmt.Errorf("%s has %d bytes, too few for a deletion vector of %d at %d", stored.Location, reader.Size(), size, offset)
	}
	blob := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(reader, offset, size), blob); err != nil {
		return nil, fmt.Errorf("%s: %w", stored.Location, err)
	}
	vector, err := dv.DeserializeDV(blob, file.Count())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", stored.Location, err)
	}
	positions := roaring64.New()
	for position := range vector.Positions() {
		positions.Add(position)
	}
	return positions, nil
}
