package query

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) setOperation(ctx context.Context, source *ast.SetOperation) (relation, error) {
	left, err := p.query(ctx, source.Left)
	if err != nil {
		return relation{}, err
	}
	right, err := p.query(ctx, source.Right)
	if err != nil {
		return relation{}, err
	}
	columns, err := commonColumns(source, left, right)
	if err != nil {
		return relation{}, err
	}
	var parts []plan.Operator
	for _, side := range []relation{left, right} {
		part := &plan.Project{Input: side.operator, Exprs: columnsOf(side.operator.Schema()), Columns: columns}
		for c, column := range columns {
			if part.Exprs[c], err = expr.Cast(p.Env, source.Pos, part.Exprs[c], column.Type); err != nil {
				return relation{}, err
			}
		}
		parts = append(parts, part)
	}
	once := func(rows plan.Operator) plan.Operator {
		if source.All {
			return rows
		}
		return &plan.Aggregate{Input: rows, Keys: columnsOf(columns), Columns: columns}
	}
	if source.Op == ast.Union {
		return relationOf(once(&plan.Union{Parts: parts, Columns: columns})), nil
	}
	return relationOf(&plan.Intersect{Left: once(parts[0]), Right: parts[1], Except: source.Op == ast.Except}), nil
}

// commonColumns has the names of the left side, and the types to which both widen.
func commonColumns(source *ast.SetOperation, left, right relation) (table.Schema, error) {
	if len(left.scope) != len(right.scope) {
		return nil, fault.New("NUM_COLUMNS_MISMATCH", "the left side of %s has %d columns, and the right side %d", source.Op, len(left.scope), len(right.scope)).
			At(source.Pos).WithNext("select the same columns on both sides")
	}
	columns := make(table.Schema, len(left.scope))
	for c, column := range left.scope {
		common, ok := expr.CommonType(column.Type, right.scope[c].Type)
		if !ok {
			return nil, fault.New("INCOMPATIBLE_COLUMN_TYPE", "column %d of %s is %s on the left and %s on the right", c+1, source.Op, column.Type, right.scope[c].Type).
				At(source.Pos).WithNext("CAST one side to the other's type")
		}
		columns[c] = table.Column(column.Name, common)
		if source.Op == ast.Union && source.All {
			continue
		}
		for kind, class := range map[table.Kind]string{table.Map: "MAP", table.Variant: "VARIANT"} {
			if common.Contains(kind) && (kind == table.Map || !common.Contains(table.Map)) {
				return nil, fault.New("UNSUPPORTED_FEATURE.SET_OPERATION_ON_"+class+"_TYPE", "%s cannot compare the column %s, of type %s", source.Op, column.Name, common).
					At(source.Pos).WithNext("leave the column out, or CAST it to STRING")
			}
		}
	}
	return columns, nil
}

func narrowUnion(all *plan.Union, needed []int) plan.Operator {
	var parts []plan.Operator
	for _, part := range all.Parts {
		part = narrowExactly(part, needed)
		if nested, ok := part.(*plan.Union); ok {
			parts = append(parts, nested.Parts...)
		} else {
			parts = append(parts, part)
		}
	}
	return &plan.Union{Parts: parts, Columns: pick(all.Columns, needed)}
}

// narrowExactly is narrow with no column left but the needed ones.
func narrowExactly(operator plan.Operator, needed []int) plan.Operator {
	operator, kept := narrow(operator, needed)
	columns := make([]int, len(needed))
	for i, column := range needed {
		columns[i] = slices.Index(kept, column)
	}
	return keep(operator, columns)
}
