package query

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// numberFiles returns each file's value of plan.FileColumn, if the scan has that column.
func numberFiles(scan *plan.Scan) map[*table.File]int64 {
	if scan.Columns.Index(plan.FileColumn.Name) < 0 {
		return nil
	}
	numbers := make(map[*table.File]int64, len(scan.Target.Snapshot.Files))
	for number, file := range scan.Target.Snapshot.Files {
		numbers[file] = int64(number)
	}
	return numbers
}

func isAddress(column table.Field) bool {
	return column.Name == plan.FileColumn.Name || column.Name == plan.PositionColumn.Name
}

// readColumns streams columns of a row group, those that tell where a row is included.
func (s *scanner) readColumns(ctx context.Context, group rowGroup, wanted table.Schema) table.Batches {
	selection := datafile.Selection{Columns: slices.DeleteFunc(slices.Clone(wanted), isAddress)}
	selection.Positions = len(selection.Columns) < len(wanted)
	stored := group.file.ReadRowGroup(ctx, group.index, selection)
	if !selection.Positions {
		return stored
	}
	schema := wanted.Arrow()
	var numbers arrow.Array
	return batch.Transform(stored, func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		columns, rest := make([]arrow.Array, len(wanted)), rows.Columns()
		for c, column := range wanted {
			switch column.Name {
			case plan.FileColumn.Name:
				if numbers == nil || numbers.Len() < int(rows.NumRows()) {
					numbers = table.Repeat(column.Type, table.IntValue(s.numbers[group.file.source]), int(rows.NumRows()))
				}
				columns[c] = array.NewSlice(numbers, 0, rows.NumRows())
			case plan.PositionColumn.Name:
				columns[c] = rest[len(rest)-1]
			default:
				columns[c], rest = rest[0], rest[1:]
			}
		}
		return array.NewRecordBatch(schema, columns, rows.NumRows()), nil
	})
}
