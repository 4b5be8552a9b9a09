package query

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// changes plans table_changes. Its scan is not among the query's Scans, since
// no later commit can change what it reads.
func (p *planner) changes(ctx context.Context, call *ast.TableFunction) (relation, error) {
	target, err := p.OpenChanges(ctx, call)
	if err != nil {
		return relation{}, err
	}
	schema := target.Snapshot.Schema
	columns, ofRow, ofFile := columnsOf(schema), len(schema)-len(table.FeedColumns()), len(schema)-1
	if columns[ofRow], err = expr.Call(p.Env, call.Pos, "coalesce", columns[ofFile], columns[ofRow]); err != nil {
		return relation{}, err
	}
	scan := &plan.Scan{Target: target, Columns: schema, Needed: plan.NoLimit}
	shown := &plan.Project{Input: scan, Exprs: columns[:ofFile], Columns: slices.Clone(schema[:ofFile])}
	return aliased(relationOf(shown), call.Alias, "NUM_TABLE_VALUE_ALIASES_MISMATCH", call.Pos)
}
