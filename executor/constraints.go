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

func (s *Session) alterConstraint(ctx context.Context, planned *plan.AlterConstraint) error {
	if planned.Violations != nil {
		if err := s.checkRows(ctx, planned); err != nil {
			return err.WithState("the constraint was not added")
		}
	}
	target := planned.Target
	receipt, err := target.Table.AlterConstraint(ctx, target.Snapshot, planned.Change, settings.UserMetadata.Get(s.settings))
	s.notify(receipt.Notices...)
	return err
}

// checkRows makes sure that every row keeps a new constraint.
func (s *Session) checkRows(ctx context.Context, planned *plan.AlterConstraint) *fault.Error {
	rows, err := table.Collect(query.Run(ctx, s.queryConfig(), planned.Violations))
	if err != nil {
		// The place is one in the stored text, not in the script.
		failure := fault.From(err)
		failure.Position = fault.Position{}
		return failure
	}
	if count := rows[0][0].Int(); count > 0 {
		name, check := planned.Target.Name, planned.Change.Check
		return fault.New("DELTA_NEW_CHECK_CONSTRAINT_VIOLATION", "CHECK (%s) is false or NULL for %s of %s", check, units.Count(count, "row"), name).
			WithNext("see them with SELECT * FROM %s WHERE (%s) IS NOT TRUE", name, check)
	}
	return nil
}
