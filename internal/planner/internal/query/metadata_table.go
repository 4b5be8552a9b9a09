package query

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
)

// notFound are the classes of error for a name that no table has.
var notFound = []string{
	"TABLE_OR_VIEW_NOT_FOUND", "SCHEMA_NOT_FOUND", "CATALOG_NOT_FOUND", "INVALID_SCHEMA_OR_RELATION_NAME",
	"DELTA_MISSING_DELTA_TABLE", "ICEBERG_MISSING_TABLE",
}

// metadataTable reads a name that opens no table as one like t.snapshots. If it
// is not that either, the first failure stands.
func (p *planner) metadataTable(ctx context.Context, ref *ast.TableRef, failure error) (relation, error) {
	parts := ref.Table.Parts
	if len(parts) < 2 || p.Inspect == nil || !slices.Contains(notFound, fault.ClassOf(failure)) {
		return relation{}, failure
	}
	owner, last := ast.TableName{Node: ref.Table.Node, Parts: parts[:len(parts)-1]}, parts[len(parts)-1]
	if len(parts) == 3 && strings.EqualFold(parts[0], "iceberg") && strings.ContainsAny(parts[1], `/\`) {
		owner = ast.TableName{Node: ref.Table.Node, Format: "iceberg", Path: parts[1]}
	}
	values, err := p.Inspect(ctx, owner, strings.ToLower(last), ref.AsOf)
	switch {
	case err != nil:
		return relation{}, fault.Locate(err, ref.Pos)
	case values == nil:
		return relation{}, failure
	case ref.Alias.Name != "":
		return aliased(relationOf(values), ref.Alias, "ASSIGNMENT_ARITY_MISMATCH", ref.Pos)
	default:
		return relation{values, bind.ScopeOf(values.Columns, parts...)}, nil
	}
}
