package executor

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/executor/internal/query"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// query returns rows that are computed as they are read.
func (s *Session) query(ctx context.Context, planned *plan.Query) (table.Rows, error) {
	config := s.queryConfig()
	config.Shown = true
	return table.Rows{Schema: planned.ShownSchema(), Batches: query.Run(ctx, config, planned)}, nil
}

func (s *Session) queryConfig() query.Config {
	return query.Config{
		Store: s.store, Memory: s.config.MemoryLimit, Threads: s.config.Threads,
		SpillDirectory: settings.SpillDirectory.Get(s.settings),
		StartScan: func(scan *plan.Scan) (func(int64), func()) {
			return s.startTask(Progress{Task: "Reading " + scan.Target.Name, Total: table.TotalSize(scan.Files), Bytes: true})
		},
	}
}

// explainQuery adds to a plan what only the footers of data files can tell.
func (s *Session) explainQuery(ctx context.Context, planned *plan.Query) (plan.Step, error) {
	details := map[plan.Operator][]string{}
	for _, operator := range planned.Operators() {
		scan, ok := operator.(*plan.Scan)
		if !ok || scan.Where.Expr == nil || len(scan.Files) == 0 {
			continue
		}
		read, total, err := query.CountRowGroups(ctx, s.queryConfig(), scan)
		if err != nil {
			return plan.Step{}, err
		}
		details[scan] = []string{fmt.Sprintf("row groups in those files: %d of %d read, %d skipped by statistics", read, total, total-read)}
	}
	return planned.ExplainWith(details), nil
}
