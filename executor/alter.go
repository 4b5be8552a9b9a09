package executor

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/executor/internal/query"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

func (s *Session) alterProperties(ctx context.Context, planned *plan.AlterProperties) error {
	operation := table.Operation{Name: "SET TBLPROPERTIES", Parameters: map[string]string{"properties": jsonMap(planned.Preview.Set)}}
	if len(planned.Change.Unset) > 0 {
		operation = table.Operation{Name: "UNSET TBLPROPERTIES", Parameters: map[string]string{
			"properties": jsonList(planned.Change.Unset),
			"ifExists":   strconv.FormatBool(planned.Change.IfExists),
		}}
	}
	_, err := s.commit(ctx, planned.Target, table.Change{Operation: operation, Properties: planned.Change})
	return err
}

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

func (s *Session) clusterBy(ctx context.Context, planned *plan.ClusterBy) error {
	target, columns := planned.Target, planned.Preview.Columns
	before, after := plan.PathNames(target.Snapshot.ClusteringColumns), plan.PathNames(columns)
	receipt, err := target.Table.SetClustering(ctx, target.Snapshot, columns, table.Operation{
		Name:         "CLUSTER BY",
		Parameters:   map[string]string{"oldClusteringColumns": strings.Join(before, ","), "newClusteringColumns": strings.Join(after, ",")},
		UserMetadata: settings.UserMetadata.Get(s.settings),
	})
	if err != nil {
		return err
	}
	s.notify(receipt.Notices...)
	if len(after) > 0 && !slices.Equal(before, after) && len(target.Snapshot.Files) > 0 {
		s.notify(fault.Noticef("no file was rewritten; OPTIMIZE %s FULL clusters the rows that are already there", target.Name))
	}
	return nil
}
