package executor

import (
	"context"
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/executor/internal/spark"
	"github.com/lakesql/lakesql/executor/internal/worklog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// rewriteAnywhere hands a rewrite to Spark if it is large enough, and if Spark can be held to it.
func (v *tableVisit) rewriteAnywhere(ctx context.Context, row *worklog.Row, wanted plan.Rewrite, work *plan.Optimize) error {
	s := v.session
	server := settings.Remote.Get(s.settings)
	if v.handedOver {
		if err := dropRewritten(ctx, work); err != nil {
			return err
		}
		if len(work.Groups) == 0 {
			row.Outcome, row.Reason = worklog.Skipped, "Spark has rewritten these files already"
			return nil
		}
	}
	job, err := v.remoteJob(ctx, wanted, work)
	switch {
	case fault.ClassOf(err) == spark.Unsupported:
		row.Note("not on Spark: " + fault.From(err).Message)
		job = nil
	case err != nil:
		return err
	case job != nil:
		row.Note("on Spark at " + server.String())
	}
	if v.work.DryRun {
		return nil
	}
	if job == nil {
		return v.rewriteGroups(ctx, row, work)
	}
	v.stale, v.handedOver = true, true
	outcome, err := s.writeRemotely(ctx, job)
	if err != nil {
		row.Tally = nil
		return err
	}
	removed, added := outcome.Rewritten()
	row.Tally = &removed
	row.Note(fmt.Sprintf("version %d has %s in their place", outcome.Version, added))
	return nil
}

// remoteJob returns nil for a rewrite that is not meant for Spark.
func (v *tableVisit) remoteJob(ctx context.Context, wanted plan.Rewrite, work *plan.Optimize) (*spark.Job, error) {
	s := v.session
	if settings.Remote.Get(s.settings).Host == "" || s.tooSmallToSend(table.TotalSize(work.Inputs())) != "" {
		return nil, nil
	}
	if v.work.MaxBytes > 0 {
		return nil, fault.New(spark.Unsupported, "Spark cannot be held to a budget of bytes")
	}
	waiting := plan.Optimize{Groups: wanted.Waiting}
	where, err := spark.Confine(work, waiting.Inputs())
	if err != nil {
		return nil, err
	}
	target, err := s.withCatalog(ctx, spark.Table{Target: work.Target})
	if err != nil {
		return nil, err
	}
	return spark.Rewrite(work, target, where, s.settings)
}

// dropRewritten leaves out the groups that Spark took along with an earlier rewrite.
func dropRewritten(ctx context.Context, work *plan.Optimize) error {
	changed, err := work.Table.ChangedSince(ctx, work.Snapshot)
	work.Groups = slices.DeleteFunc(work.Groups, func(group plan.RewriteGroup) bool {
		return slices.ContainsFunc(group.Files, func(file *table.File) bool { return changed[file.Location] })
	})
	return err
}
