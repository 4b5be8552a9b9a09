package executor

import (
	"context"
	"fmt"
	"time"

	"github.com/lakesql/lakesql/executor/internal/spark"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// remotePatience is how long a broken connection is retried, and an interrupted job awaited.
const remotePatience = 20 * time.Second

// placed is a plan, and where it runs while lakesql.remote is set.
type placed struct {
	plan.Plan
	// job is nil if the plan runs here, for the reason given.
	job    *spark.Job
	reason string
}

func (p *placed) around(step plan.Step) plan.Step {
	if p.job != nil {
		return p.job.Explain(step)
	}
	return plan.Step{Title: "Run here: " + p.reason, Inputs: []plan.Step{step}}
}

// runAnywhere is run for a session that may have a cluster.
func (s *Session) runAnywhere(ctx context.Context, statement ast.Statement, planned plan.Plan, tables spark.Tables) (table.Rows, error) {
	server := settings.Remote.Get(s.settings)
	if server.Host == "" {
		return s.run(ctx, planned)
	}
	explained, explains := planned.(*plan.Explain)
	if explains {
		planned = explained.Plan
	}
	if wrapper, ok := statement.(*ast.Explain); ok {
		statement = wrapper.Statement
	}
	where, err := s.place(ctx, statement, planned, tables)
	switch {
	case err != nil:
		return table.Rows{}, err
	case explains:
		return s.explain(ctx, where)
	case where.job == nil:
		return s.run(ctx, where.Plan)
	}
	if work := rewriteOf(planned); s.config.DryRun || work != nil && work.DryRun {
		result, err := s.run(ctx, where.Plan)
		result.Summary = append(result.Summary, fault.Noticef("a real run would go to Spark at %s, which makes its own plan", server))
		return result, err
	}
	if query, ok := planned.(*plan.Query); ok {
		return s.queryRemotely(ctx, where.job, query), nil
	}
	outcome, err := s.writeRemotely(ctx, where.job)
	if err != nil {
		return table.Rows{}, err
	}
	result := remoteResult(where.Plan, outcome)
	result.Summary = append(result.Summary, fault.Noticef("this ran on Spark at %s", server))
	return result, nil
}

// place decides where a plan runs. It contacts no server.
func (s *Session) place(ctx context.Context, statement ast.Statement, planned plan.Plan, tables spark.Tables) (_ *placed, err error) {
	var size int64
	switch work := planned.(type) {
	case *plan.Query:
		if size = bytesRead(work); len(work.Scans) == 0 {
			return &placed{Plan: planned, reason: "it reads no table's rows"}, nil
		}
	case *plan.Insert:
		size = bytesRead(work.Source)
	case *plan.Modify:
		if size = bytesEdited(work.Edits); work.Kind == plan.Truncate {
			return &placed{Plan: planned, reason: "it changes only metadata"}, nil
		}
	case *plan.Merge:
		if size = bytesEdited(work.Edits); statement.(*ast.Merge).EvolvesSchema {
			return &placed{Plan: planned, reason: "Spark might change the columns otherwise than planned"}, nil
		}
	case *plan.Optimize, *plan.RewriteDataFiles:
		return s.placeRewrite(ctx, statement, planned)
	case *plan.Maintain:
		return &placed{Plan: planned, reason: "each rewrite goes to Spark or not by its own size, and the rest never does"}, nil
	default:
		return &placed{Plan: planned, reason: "this kind of statement never goes to Spark"}, nil
	}
	where := &placed{Plan: planned, reason: s.tooSmallToSend(size)}
	if where.reason != "" {
		return where, nil
	}
	for use, found := range tables {
		if found, err = s.withCatalog(ctx, found); err != nil {
			return nil, err
		}
		tables[use] = found
	}
	where.job, err = spark.Statement(statement, tables, s.settings)
	return where, err
}

// rewriteOf returns the files that a plan rewrites, or nil if it is of another kind.
func rewriteOf(planned plan.Plan) *plan.Optimize {
	if called, ok := planned.(*plan.RewriteDataFiles); ok {
		return called.Optimize
	}
	work, _ := planned.(*plan.Optimize)
	return work
}

func (s *Session) placeRewrite(ctx context.Context, statement ast.Statement, planned plan.Plan) (_ *placed, err error) {
	work := rewriteOf(planned)
	if work.Purge && s.tooSmallToSend(table.TotalSize(work.Inputs())) == "" {
		if work, err = s.narrowPurge(ctx, work); err != nil {
			return nil, err
		}
		planned = work
	}
	where := &placed{Plan: planned, reason: s.tooSmallToSend(table.TotalSize(work.Inputs()))}
	if len(work.Groups) == 0 {
		where.reason = "there is nothing to rewrite"
	}
	if where.reason != "" {
		return where, nil
	}
	target, err := s.withCatalog(ctx, spark.Table{Target: work.Target})
	if err != nil {
		return nil, err
	}
	switch statement := statement.(type) {
	case *ast.Optimize:
		where.job, err = spark.Rewrite(work, target, statement.Where, s.settings)
	case *ast.Reorg:
		where.job, err = spark.Rewrite(work, target, statement.Where, s.settings)
	case *ast.CallProcedure:
		where.job, err = spark.RewriteDataFiles(statement, work, target, bind.Env{Zone: s.TimeZone(), Now: s.config.Now()}, s.settings)
	}
	return where, err
}

// tooSmallToSend returns the reason to keep work of this size here, or "".
func (s *Session) tooSmallToSend(size int64) string {
	if least := settings.RemoteMinBytes.Get(s.settings); least > 0 && size <= least {
		return fmt.Sprintf("it reads %s, and %s is %s", units.Bytes(size), settings.RemoteMinBytes.Key, units.Bytes(least))
	}
	return ""
}

func bytesRead(query *plan.Query) (size int64) {
	if query == nil {
		return 0
	}
	for _, operator := range query.Operators() {
		if scan, ok := operator.(*plan.Scan); ok {
			size += table.TotalSize(scan.Files)
		}
	}
	return size
}

func bytesEdited(edits plan.Edits) int64 {
	if edits.Appended != nil {
		return bytesRead(edits.Source) + bytesRead(edits.Appended.Source)
	}
	return bytesRead(edits.Source)
}

func (s *Session) withCatalog(ctx context.Context, found spark.Table) (_ spark.Table, err error) {
	if found.FullName != nil {
		found.Catalog, err = s.catalog.FindCatalog(ctx, found.FullName[:1])
	}
	return found, err
}
