package query

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func readFiles(ctx context.Context, read *plan.ReadFiles) table.Batches {
	return stream(func(emit func(arrow.RecordBatch) bool) error {
		for file, err := range filesource.Fetched(ctx, read.Files) {
			if err != nil {
				return err
			}
			for batch, err := range file.Read(ctx, read.Columns) {
				if err != nil || !emit(batch.Rows) {
					return err
				}
			}
		}
		return nil
	})
}
