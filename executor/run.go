package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// run carries out a plan.
func (s *Session) run(ctx context.Context, planned plan.Plan) (table.Rows, error) {
	switch planned := planned.(type) {
	case *plan.Query:
		return s.query(ctx, planned)
	case *plan.Report:
		return planned.Rows, nil
	case *plan.Explain:
		return s.explain(ctx, planned.Plan)
	case *plan.Insert:
		return s.insert(ctx, planned)
	case *plan.Modify:
		return s.modify(ctx, planned)
	case *plan.Merge:
		return s.merge(ctx, planned)
	case *plan.CopyInto:
		return s.copyInto(ctx, planned)
	case *plan.CopyTo:
		return s.copyTo(ctx, planned)
	case *plan.Optimize:
		return s.optimize(ctx, planned)
	case *plan.Vacuum:
		return s.vacuum(ctx, planned)
	case *plan.Maintain:
		return s.maintain(ctx, planned)
	case *plan.Expire:
		return s.expire(ctx, planned)
	case *plan.RewriteDataFiles:
		return s.rewriteDataFiles(ctx, planned)
	case *plan.RewriteDeletes:
		return s.rewriteDeletes(ctx, planned)
	case *plan.RewriteManifests:
		return s.rewriteManifests(ctx, planned)
	case *plan.Rollback:
		return s.rollback(ctx, planned)
	case *plan.RegisterMetadata:
		return s.registerMetadata(ctx, planned)
	case *plan.Checkpoint:
		return s.checkpoint(ctx, planned)
	case *plan.Analyze:
		return s.analyze(ctx, planned)
	case *plan.Restore:
		return s.restore(ctx, planned)
	case *plan.Repair:
		return s.repair(ctx, planned)
	case *plan.Checksum:
		return s.checksum(ctx, planned)
	case *plan.Convert:
		return s.convert(ctx, planned)
	default:
		return table.Rows{}, s.apply(ctx, planned)
	}
}

// apply carries out a plan that has no result.
func (s *Session) apply(ctx context.Context, planned plan.Plan) error {
	switch planned := planned.(type) {
	case *plan.Nothing:
		return nil
	case *plan.Use:
		s.catalog.Use(planned.Schema)
		return nil
	case *plan.Set:
		return s.set(planned.Key, planned.Value)
	case *plan.Reset:
		return s.settings.Reset(planned.Key)
	case *plan.CreateTag:
		return s.createTag(ctx, planned)
	case *plan.DropTag:
		return s.dropTag(ctx, planned)
	case *plan.AlterCatalog:
		return planned.Alteration.Apply(ctx)
	case *plan.Announced:
		return s.announce(ctx, planned)
	case *plan.CreateSchema:
		return s.catalog.CreateSchema(ctx, planned.Schema)
	case *plan.DropSchema:
		return s.catalog.DropSchema(ctx, planned.Schema)
	case *plan.CreateTable:
		return s.createTable(ctx, planned)
	case *plan.RegisterTable:
		return s.catalog.Register(ctx, planned.Site)
	case *plan.ForgetTable:
		return s.forgetTable(ctx, planned)
	case *plan.PurgeTable:
		return s.purgeTable(ctx, planned)
	case *plan.ReplaceTable:
		return s.replaceTable(ctx, planned)
	case *plan.AlterConstraint:
		return s.alterConstraint(ctx, planned)
	case *plan.AlterColumns:
		return s.alterColumns(ctx, planned)
	case *plan.ClusterBy:
		return s.clusterBy(ctx, planned)
	case *plan.AlterProperties:
		return s.alterProperties(ctx, planned)
	default:
		return fault.New("INTERNAL_ERROR", "there is no way to run a plan of type %T", planned)
	}
}

// previewsItself reports whether a plan has a DRY RUN result of its own, which
// says more than EXPLAIN.
func previewsItself(planned plan.Plan) bool {
	switch planned.(type) {
	case *plan.Optimize, *plan.Vacuum, *plan.Checkpoint, *plan.Analyze, *plan.Restore, *plan.Repair, *plan.Convert,
		*plan.Modify, *plan.Merge, *plan.CopyInto, *plan.Maintain, *plan.Expire,
		*plan.RewriteDataFiles, *plan.RewriteDeletes, *plan.RewriteManifests, *plan.Rollback, *plan.RegisterMetadata:
		return true
	default:
		return false
	}
}

func (s *Session) explain(ctx context.Context, planned plan.Plan) (_ table.Rows, err error) {
	where, _ := planned.(*placed)
	if where != nil {
		planned = where.Plan
	}
	step := planned.Explain()
	if query, ok := planned.(*plan.Query); ok {
		if step, err = s.explainQuery(ctx, query); err != nil {
			return table.Rows{}, err
		}
	}
	if where != nil {
		step = where.around(step)
	}
	var rows [][]table.Value
	for _, line := range step.Lines() {
		rows = append(rows, []table.Value{table.StringValue(line)})
	}
	result := table.RowsOf(table.Schema{table.Column("plan", table.Of(table.String))}, rows...)
	result.Fit.Wrap = []string{"plan"}
	return result, nil
}
