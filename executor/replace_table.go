package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (s *Session) replaceTable(ctx context.Context, planned *plan.ReplaceTable) (err error) {
	snapshot, replaced := planned.Target.Snapshot, planned.Replaced
	change := table.Change{Started: s.config.Now(), Operation: table.Operation{Name: planned.Operation, Parameters: map[string]string{
		"partitionBy": jsonList(plan.PartitionTitles(snapshot)),
		"clusterBy":   jsonList(plan.PathNames(snapshot.ClusteringColumns)),
		"properties":  jsonMap(snapshot.Properties),
	}}}
	if planned.Load != nil {
		maker := planned.Load.Recipe.Start()
		if change.Added, err = s.writeInserted(ctx, planned.Load, maker); err != nil {
			return notCommitted(err, change.Operation, planned.Target)
		}
		change.IdentityMarks = maker.IdentityMarks()
	}
	var rows, bytes int64
	for _, file := range change.Added {
		rows, bytes = rows+file.Rows, bytes+file.Size
	}
	change.Operation.Metrics = map[string]int64{
		"numFiles": int64(len(change.Added)), "numOutputRows": rows, "numOutputBytes": bytes,
		"numRemovedFiles": int64(len(replaced.Files)), "numRemovedBytes": table.TotalSize(replaced.Files),
	}
	receipt, err := s.commit(ctx, planned.Target, change)
	if err != nil {
		return err
	}
	s.notify(fault.Noticef("version %d replaces %s; to undo that, restore version %d", receipt.Version, planned.Target.Name, replaced.Version))
	if planned.Registers {
		return s.catalog.Register(ctx, planned.Site)
	}
	return nil
}
