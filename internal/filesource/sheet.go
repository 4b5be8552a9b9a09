package filesource

import (
	"context"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Sheet is a small CSV file with a header, as text.
type Sheet struct {
	Columns []string
	Rows    []SheetRow
	// Notices tell what was assumed or left out.
	Notices []fault.Notice
}

// SheetRow has a cell for each column, and the line on which it starts.
type SheetRow struct {
	Line  int64
	Cells []string
}

// ParseSheet reads the content of a CSV file, detecting its encoding and layout
// as a query does. Name stands for it in messages.
func ParseSheet(ctx context.Context, name, content string) (Sheet, error) {
	options, err := ParseOptions(expr.Env{}, CSV, nil)
	if err != nil {
		return Sheet{}, err
	}
	options.inferTypes = false
	file := &Surveyed{File: File{Location: name, held: &content}, options: options}
	body, err := surveyCSV(ctx, file)
	if err != nil {
		return Sheet{}, file.explain(err)
	}
	sheet := Sheet{Columns: file.Columns.Names(), Notices: file.Notices}
	err = body.read(ctx, file.Columns, func(batch Batch) error {
		for r, line := range batch.lines {
			row := SheetRow{Line: line}
			for _, column := range batch.Rows.Columns() {
				row.Cells = append(row.Cells, table.ValueAt(column, r).Str())
			}
			sheet.Rows = append(sheet.Rows, row)
		}
		return nil
	})
	return sheet, file.explain(err)
}
