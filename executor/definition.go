package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (s *Session) createTable(ctx context.Context, planned *plan.CreateTable) error {
	return s.catalog.Create(ctx, planned.Site, func() error {
		if planned.Load != nil {
			_, err := s.insert(ctx, planned.Load)
			return err
		}
		snapshot := planned.Target.Snapshot
		_, err := s.commit(ctx, planned.Target, table.Change{Operation: table.Operation{Name: "CREATE TABLE", Parameters: map[string]string{
			"partitionBy": jsonList(plan.PartitionTitles(snapshot)),
			"clusterBy":   jsonList(plan.PathNames(snapshot.ClusteringColumns)),
			"properties":  jsonMap(snapshot.Properties),
		}}})
		return err
	})
}

func (s *Session) forgetTable(ctx context.Context, planned *plan.ForgetTable) error {
	if err := s.catalog.Forget(ctx, planned.Entry); err != nil {
		return err
	}
	s.notify(fault.Noticef("only the name %s was dropped; %s", planned.Entry.Name, planned.Outcome()))
	return nil
}

func (s *Session) purgeTable(ctx context.Context, planned *plan.PurgeTable) error {
	advance, finish := s.startTask(Progress{Task: "Deleting " + planned.Entry.Name, Total: planned.Purge.Files})
	defer finish()
	return planned.Purge.Delete(ctx, advance)
}
