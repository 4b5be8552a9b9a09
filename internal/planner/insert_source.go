package planner

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// insertSource is a query, and what each of the columns that the user wrote gives.
type insertSource struct {
	query   *plan.Query
	columns table.Schema
	given   []newrows.Given
}

func sourceOf(query *plan.Query) insertSource {
	source := insertSource{query: query, columns: query.Root.Schema()}
	for c, column := range source.columns {
		source.given = append(source.given, newrows.Given{Value: expr.Column(c, column.Type)})
	}
	return source
}

// insertSource plans an insert's query. A DEFAULT in VALUES becomes NULL, and
// is marked in a further column unless every row has it.
func (p *planner) insertSource(ctx context.Context, statement *ast.Query) (insertSource, error) {
	rewritten := *statement
	var always, sometimes []int
	if values, ok := statement.Body.(*ast.Values); ok && isRectangular(values.Rows) {
		always, sometimes = columnsWithDefault(values.Rows)
		if len(always)+len(sometimes) > 0 {
			rewritten.Body = &ast.Values{Node: values.Node, Rows: markDefaults(values.Rows, sometimes)}
		}
	}
	query, err := p.query(ctx, &rewritten)
	if err != nil {
		return insertSource{}, err
	}
	source := sourceOf(query)
	width := len(source.columns) - len(sometimes)
	for i, c := range sometimes {
		source.given[c].Except = source.given[width+i].Value
	}
	for _, c := range always {
		source.given[c].Value = nil
	}
	source.columns, source.given = source.columns[:width], source.given[:width]
	return source, nil
}

func isRectangular(rows [][]ast.Expr) bool {
	return !slices.ContainsFunc(rows, func(row []ast.Expr) bool { return len(row) != len(rows[0]) })
}

// isDefault can go by the name, since VALUES has no columns to refer to.
func isDefault(cell ast.Expr) bool {
	ref, ok := cell.(*ast.ColumnRef)
	return ok && len(ref.Parts) == 1 && strings.EqualFold(ref.Parts[0], "DEFAULT")
}

func columnsWithDefault(rows [][]ast.Expr) (always, sometimes []int) {
	for c := range rows[0] {
		count := 0
		for _, row := range rows {
			if isDefault(row[c]) {
				count++
			}
		}
		if count == len(rows) {
			always = append(always, c)
		} else if count > 0 {
			sometimes = append(sometimes, c)
		}
	}
	return always, sometimes
}

func markDefaults(rows [][]ast.Expr, marked []int) [][]ast.Expr {
	rewritten := make([][]ast.Expr, len(rows))
	for r, row := range rows {
		cells := slices.Clone(row)
		for c, cell := range row {
			if isDefault(cell) {
				cells[c] = &ast.Literal{Node: ast.Node{Pos: cell.Position()}, Kind: ast.NullLiteral}
			}
		}
		for _, c := range marked {
			cells = append(cells, &ast.Literal{Node: ast.Node{Pos: row[c].Position()}, Kind: ast.BooleanLiteral, Text: strconv.FormatBool(isDefault(row[c]))})
		}
		rewritten[r] = cells
	}
	return rewritten
}
