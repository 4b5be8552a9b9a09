package executor

import (
	"context"

	"github.com/lakesql/lakesql/executor/internal/digest"
	"github.com/lakesql/lakesql/executor/internal/query"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// The version is left out, so that two results compare equal when the rows do.
var checksumColumns = table.Schema{
	table.Column("num_rows", table.Of(table.Long)),
	table.Column("checksum", table.Of(table.String)),
}

func (s *Session) checksum(ctx context.Context, planned *plan.Checksum) (table.Rows, error) {
	snapshot := planned.Target.Snapshot
	scan := &plan.Scan{Target: planned.Target, Columns: snapshot.Schema, Files: snapshot.Files, Needed: plan.NoLimit}
	rows := table.Rows{Schema: snapshot.Schema, Batches: query.Run(ctx, s.queryConfig(), &plan.Query{Root: scan})}
	sum, err := digest.Of(ctx, rows, s.config.Threads)
	if err != nil {
		return table.Rows{}, err
	}
	return table.RowsOf(checksumColumns, []table.Value{table.IntValue(sum.Rows), table.StringValue(sum.String())}), nil
}
