package executor

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor/internal/spark"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/table"
)

// cluster reports a job's tasks as progress. finish must be called.
func (s *Session) cluster() (_ spark.Cluster, finish func()) {
	task := Progress{Task: "Spark tasks"}
	report := func() {
		s.reporting.Lock()
		defer s.reporting.Unlock()
		s.config.Progress(task)
	}
	progress := func(done, total int64) {
		task.Done, task.Total = done, total
		report()
	}
	return spark.Cluster{Store: s.store, Progress: progress, Patience: s.patience}, func() {
		task.Finished = true
		report()
	}
}

func (s *Session) queryRemotely(ctx context.Context, job *spark.Job, query *plan.Query) table.Rows {
	columns := query.Schema()
	return table.Rows{Schema: columns, Batches: func(yield func(arrow.RecordBatch, error) bool) {
		cluster, finish := s.cluster()
		defer finish()
		job.Rows(ctx, cluster, columns)(yield)
	}}
}

func (s *Session) writeRemotely(ctx context.Context, job *spark.Job) (spark.Outcome, error) {
	cluster, finish := s.cluster()
	defer finish()
	return job.Write(ctx, cluster)
}

// remoteResult has the columns that the plan would have given here.
func remoteResult(planned plan.Plan, outcome spark.Outcome) table.Rows {
	columns, count := insertResult, outcome.Rows
	switch planned := planned.(type) {
	case *plan.Optimize:
		removed, added := outcome.Rewritten()
		return rewriteResult(planned, outcome.Version, removed, added, 0)
	case *plan.RewriteDataFiles:
		columns, count = procedure.RewriteDataFiles.Result, outcome.Returned
	case *plan.Merge:
		columns = mergeResult
	case *plan.Modify:
		if planned.Kind != plan.ReplaceWhere {
			columns = insertResult[:1]
		}
	}
	row, complete := make([]table.Value, len(columns)), true
	for i, column := range columns {
		if n := count(column.Name); n != table.Unknown {
			row[i] = table.IntValue(n)
		} else {
			row[i], complete = table.Null, false
		}
	}
	result := table.RowsOf(columns, row)
	if !complete {
		result.Summary = []fault.Notice{fault.Noticef("the counts that Spark did not report are NULL")}
	}
	return result
}
