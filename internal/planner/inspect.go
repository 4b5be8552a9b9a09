package planner

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// inspect reads a metadata table. It returns nil if the name is of no table that has any.
func (p *planner) inspect(ctx context.Context, name ast.TableName, metadataTable string, asOf *ast.AsOf) (*plan.Values, error) {
	entry, source, err := p.find(ctx, name)
	inspector, ok := source.(table.Inspector)
	if err != nil || !ok {
		return nil, ctx.Err()
	}
	at, err := p.version(asOf)
	if err != nil {
		return nil, fault.Locate(err, asOf.Pos)
	}
	found, err := inspector.Inspect(ctx, metadataTable, at)
	if err != nil {
		return nil, err
	}
	return &plan.Values{Columns: found.Columns, Rows: found.Rows, Origin: fmt.Sprintf("the %s of %s, from its metadata", metadataTable, entry.Name)}, nil
}
