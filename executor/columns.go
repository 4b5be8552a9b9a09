package executor

import (
	"context"

	"github.com/lakesql/lakesql/executor/internal/query"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

func (s *Session) alterColumns(ctx context.Context, planned *plan.AlterColumns) error {
	target := planned.Target
	for i, nulls := range planned.Nulls {
		rows, err := table.Collect(query.Run(ctx, s.queryConfig(), nulls))
		if err != nil {
			return err
		}
		if count, path := rows[0][0].Int(), planned.Preview.Required[i]; count > 0 {
			return fault.New("DELTA_NEW_NOT_NULL_VIOLATION", "%s is NULL in %s of %s", path, units.Count(count, "row"), target.Name).
				WithState("no column was changed").WithNext("see them with SELECT * FROM %s WHERE %s IS NULL", target.Name, path)
		}
	}
	receipt, err := target.Table.AlterColumns(ctx, target.Snapshot, planned.Change, settings.UserMetadata.Get(s.settings))
	s.notify(receipt.Notices...)
	return err
}
