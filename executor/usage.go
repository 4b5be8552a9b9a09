package executor

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/plan"
)

// countFilters notes which columns a statement filters on, for the tables that
// have predictive optimisation. The counts are only advice, so it gives up quietly.
func (s *Session) countFilters(ctx context.Context, planned plan.Plan) {
	if s.config.ReadOnly || s.config.DryRun {
		return
	}
	for _, filtered := range plan.FilteredColumns(planned) {
		if target := filtered.Target; s.learnsFrom(ctx, target) {
			_ = s.catalog.CountFilters(ctx, target.Table.Location(), target.Snapshot.ID, filtered.Paths)
		}
	}
}

func (s *Session) learnsFrom(ctx context.Context, target plan.Target) bool {
	own := catalog.Entry{}.Predictive(target.Snapshot.Properties)
	if own.Level != ast.Unstated || target.FullName == nil {
		return own.Enabled
	}
	entry, err := s.catalog.Find(ctx, ast.TableName{Parts: slices.Clone(target.FullName)})
	return err == nil && entry.Predictive(nil).Enabled
}
