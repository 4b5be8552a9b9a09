package executor

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor/internal/query"
	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

var insertResult = table.Schema{
	table.Column("num_affected_rows", table.Of(table.Long)),
	table.Column("num_inserted_rows", table.Of(table.Long)),
}

// insert writes the rows and commits them. It commits nothing if that would
// change nothing, unless the table is yet to be created.
func (s *Session) insert(ctx context.Context, insert *plan.Insert) (table.Rows, error) {
	change := table.Change{Started: s.config.Now(), Read: insert.Read, Removed: insert.Replaced}
	var err error
	maker := insert.Recipe.Start()
	if change.Added, err = s.writeInserted(ctx, insert, maker); err != nil {
		failure := fault.From(err)
		if failure.State == "" {
			failure.State = "nothing was committed"
		}
		return table.Rows{}, failure
	}
	change.IdentityMarks = maker.IdentityMarks()
	if insert.Mode == plan.OverwriteWritten {
		written := partitionsOf(change.Added, insert.Target.Snapshot.PartitionFields(nil))
		change.Removed = slices.DeleteFunc(slices.Clone(insert.Replaced), func(file *table.File) bool { return !written(file.Partition) })
		change.Read = func(partition []table.Value) bool {
			return written(partition) || insert.Read != nil && insert.Read(partition)
		}
	}
	var rows, bytes int64
	for _, file := range change.Added {
		rows, bytes = rows+file.Rows, bytes+file.Size
	}
	if len(change.Added)+len(change.Removed) > 0 || insert.Target.Snapshot.Version == table.NotCreated {
		change.Operation = insertOperation(insert)
		change.Operation.Metrics = map[string]int64{"numFiles": int64(len(change.Added)), "numOutputRows": rows, "numOutputBytes": bytes}
		if insert.Mode != plan.Append {
			change.Operation.Metrics["numRemovedFiles"] = int64(len(change.Removed))
			change.Operation.Metrics["numRemovedBytes"] = table.TotalSize(change.Removed)
		}
		if _, err := s.commit(ctx, insert.Target, change); err != nil {
			return table.Rows{}, err
		}
	}
	return table.RowsOf(insertResult, []table.Value{table.IntValue(rows), table.IntValue(rows)}), nil
}

func (s *Session) writeInserted(ctx context.Context, insert *plan.Insert, maker *newrows.Maker) ([]table.NewFile, error) {
	writing, err := s.writeConfig(insert.Target.Snapshot)
	if err != nil {
		return nil, err
	}
	reading := s.queryConfig()
	reading.Memory /= 2
	if query.HoldsRows(insert.Source) {
		writing.Memory /= 2
	}
	advance, finish := s.startTask(Progress{Task: "Writing rows to " + insert.Target.Name, Total: insert.KnownRows()})
	defer finish()
	return rewrite.Write(ctx, writing, func(yield func(arrow.RecordBatch, error) bool) {
		for rows, err := range query.Run(ctx, reading, insert.Source) {
			if err == nil {
				rows, err = maker.Make(rows)
			}
			if !yield(rows, err) || err != nil {
				return
			}
			// A scan reports its own progress.
			if len(insert.Source.Scans) == 0 {
				advance(rows.NumRows())
			}
		}
	})
}

// partitionsOf returns a test for the partitions that the files are in.
func partitionsOf(files []table.NewFile, columns []table.PartitionField) func(partition []table.Value) bool {
	key := func(partition []table.Value) table.Value {
		values := make([]table.Value, len(partition))
		for i, value := range partition {
			values[i] = columns[i].Unpadded(value)
		}
		return table.NestedValue(values...)
	}
	partitions := make([]table.Value, len(files))
	for i, file := range files {
		partitions[i] = key(file.Partition)
	}
	slices.SortFunc(partitions, table.Compare)
	return func(partition []table.Value) bool {
		_, found := slices.BinarySearchFunc(partitions, key(partition), table.Compare)
		return found
	}
}

// insertOperation names an insert in the history as Spark would.
func insertOperation(insert *plan.Insert) table.Operation {
	snapshot := insert.Target.Snapshot
	if snapshot.Version == table.NotCreated {
		return table.Operation{Name: "CREATE TABLE AS SELECT", Parameters: map[string]string{
			"partitionBy": jsonList(plan.PartitionTitles(snapshot)), "properties": jsonMap(snapshot.Properties),
			"clusterBy": jsonList(plan.PathNames(snapshot.ClusteringColumns)),
		}}
	}
	parameters := map[string]string{"mode": "Append", "partitionBy": "[]"}
	if insert.Mode != plan.Append {
		parameters["mode"] = "Overwrite"
	}
	if insert.Predicate != "" {
		parameters["predicate"] = insert.Predicate
	}
	return table.Operation{Name: "WRITE", Parameters: parameters}
}
