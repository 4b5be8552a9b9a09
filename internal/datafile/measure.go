package datafile

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/table"
)

// Measure describes stored columns from their values, as if they had just been
// written, so it trusts no footer. Deleted rows count too.
func (f *TableFile) Measure(ctx context.Context, columns table.Schema) (table.Measurement, error) {
	measured := table.Measurement{File: f.file, Rows: f.reader.Rows()}
	if len(columns) == 0 {
		return measured, nil
	}
	layout, err := NewLayout(columns)
	if err != nil {
		return measured, err
	}
	encoder, err := NewEncoder(layout, Compression{Codec: "none"})
	if err != nil {
		return measured, err
	}
	bindings, err := f.reader.bind(columns, f.matching)
	if err != nil {
		return measured, err
	}
	for _, bound := range layout.described {
		measured.Columns = append(measured.Columns, table.LeafStats{Path: bound.path})
	}
	schema := columns.Arrow()
	for piece, err := range f.reader.pieces(ctx, everyGroup(f.reader.groups), bindings) {
		if err == nil {
			err = encoder.Append(array.NewRecordBatch(schema, piece.columns, int64(piece.rows)))
		}
		if err != nil {
			return measured, err
		}
		for i, stats := range encoder.Finish().stats {
			measured.Columns[i].ColumnStats = mergeStats(measured.Columns[i].ColumnStats, stats)
		}
	}
	return measured, nil
}
