package query

import (
	"context"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func readFiles(ctx context.Context, read *plan.ReadFiles) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		for file, err := range filesource.Fetched(ctx, read.Files) {
			if err != nil {
				return err
			}
			for part, err := range file.Read(ctx, read.Columns) {
				if err == nil {
					err = emit(part.Rows)
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}
