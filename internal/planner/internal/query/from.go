package query

import (
	"context"
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) from(ctx context.Context, from ast.Relation) (relation, error) {
	switch from := from.(type) {
	case *ast.Join:
		return p.join(ctx, from)
	case *ast.TableRef:
		if named := p.findNamed(from.Table); named != nil {
			return p.useNamed(ctx, named, from)
		}
		input, err := p.table(ctx, from)
		return p.addMetadata(from, input), err
	case *ast.TableFunction:
		if from.Name == "table_changes" || from.Name == "table_changes_by_path" {
			return p.changes(ctx, from)
		}
		return p.tableFunction(from)
	case *ast.Subquery:
		inner, err := p.query(ctx, from.Query)
		if err != nil {
			return relation{}, err
		}
		return aliased(inner, from.Alias, "ASSIGNMENT_ARITY_MISMATCH", from.Pos)
	default:
		return oneRow(), nil
	}
}

// oneRow, of no columns, is what a query without FROM reads.
func oneRow() relation { return relationOf(&plan.Values{Rows: [][]table.Value{nil}}) }

func (p *planner) table(ctx context.Context, ref *ast.TableRef) (relation, error) {
	if namesFiles(ref) {
		return p.readFiles(ctx, ref)
	}
	target, err := p.openTable(ctx, ref)
	if err != nil {
		return p.metadataTable(ctx, ref, fault.Locate(err, ref.Pos))
	}
	scan := &plan.Scan{Target: target, Columns: p.columnsOfTable(ref, target), Needed: plan.NoLimit}
	p.scans = append(p.scans, scan)
	result := relation{scan, bind.ScopeOf(scan.Columns, qualifierOf(ref.Table, target)...)}
	if ref.Alias.Name != "" {
		result, err = aliased(result, ref.Alias, "ASSIGNMENT_ARITY_MISMATCH", ref.Pos)
	}
	for c := len(target.Snapshot.Schema); c < len(result.scope); c++ {
		result.scope[c].Hidden = true // a row's address
	}
	return result, err
}

// qualifierOf completes a table's name as typed with the parts that were left out.
func qualifierOf(name ast.TableName, target plan.Target) []string {
	omitted := max(len(target.FullName)-len(name.Parts), 0)
	return slices.Concat([]string(target.FullName[:omitted]), name.Parts)
}

// aliased names a relation and its columns. The wrong number of names is an
// error of the class.
func aliased(input relation, alias ast.Alias, class string, pos fault.Position) (relation, error) {
	var qualifier []string
	if alias.Name != "" {
		qualifier = []string{alias.Name}
	}
	scope := make(bind.Scope, len(input.scope))
	for i, column := range input.scope {
		scope[i] = bind.Column{Qualifier: qualifier, Field: column.Field}
	}
	if len(alias.Columns) > 0 && len(alias.Columns) != len(scope) {
		return relation{}, fault.New(class, "the alias %s names %d columns, but the relation has %d", alias.Name, len(alias.Columns), len(scope)).
			At(pos).WithNext("give one name for each column")
	}
	for i, name := range alias.Columns {
		scope[i].Name = name
	}
	return relation{input.operator, scope}, nil
}

func (p *planner) tableFunction(call *ast.TableFunction) (relation, error) {
	const usage = "call it as range([start,] end[, step])"
	if generator := (&ast.Call{Node: call.Node, Name: call.Name, Args: call.Args}); isGenerator(generator) {
		result, err := p.explode(oneRow(), ast.LateralView{Generator: generator, Alias: call.Alias})
		if fault.ClassOf(err) == "UNRESOLVED_COLUMN" {
			err = fault.From(err).WithNext("for the columns of a table, write FROM t LATERAL VIEW %s(…) AS name", call.Name)
		}
		return result, err
	}
	if call.Name != "range" {
		return relation{}, fault.New("UNRESOLVABLE_TABLE_VALUED_FUNCTION", "there is no table function %s", call.Name).
			At(call.Pos).WithNext("the table functions are range, table_changes and the generators, such as explode").Suggest(call.Name, []string{"range", "table_changes"})
	}
	args := make([]int64, len(call.Args))
	for i, arg := range call.Args {
		value, err := bind.ConstantAs(p.Env, arg, table.Of(table.Long))
		if err != nil {
			return relation{}, err
		}
		if value.IsNull() {
			return relation{}, fault.New("FAILED_FUNCTION_CALL", "an argument of range is NULL").At(arg.Position()).WithNext(usage)
		}
		args[i] = value.Int()
	}
	var numbers plan.Range
	switch len(args) {
	case 1:
		numbers = plan.Range{End: args[0], Step: 1}
	case 2:
		numbers = plan.Range{Start: args[0], End: args[1], Step: 1}
	case 4:
		p.Notify(fault.Noticef("the fourth argument of range sets Spark's parallelism, and does nothing here"))
		fallthrough
	case 3:
		numbers = plan.Range{Start: args[0], End: args[1], Step: args[2]}
	default:
		return relation{}, fault.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "range cannot take %d arguments", len(args)).At(call.Pos).WithNext(usage)
	}
	if numbers.Step == 0 {
		return relation{}, fault.New("FAILED_FUNCTION_CALL", "the step of range is 0").At(call.Args[2].Position()).
			WithNext("give a positive step to count up, or a negative one to count down")
	}
	return aliased(relationOf(&numbers), call.Alias, "NUM_TABLE_VALUE_ALIASES_MISMATCH", call.Pos)
}

func (p *planner) values(values *ast.Values) (relation, error) {
	width := len(values.Rows[0])
	result := &plan.Values{Columns: make(table.Schema, width), Rows: make([][]table.Value, len(values.Rows))}
	for r, row := range values.Rows {
		if len(row) != width {
			return relation{}, fault.New("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", "row %d of VALUES has %d values, but the first has %d", r+1, len(row), width).
				At(row[0].Position()).WithNext("give every row the same number of values")
		}
		result.Rows[r] = make([]table.Value, width)
	}
	for c := range width {
		if err := p.fillColumn(result, values.Rows, c); err != nil {
			return relation{}, err
		}
	}
	return relationOf(result), nil
}

// fillColumn evaluates one column of VALUES in the type that its cells share.
func (p *planner) fillColumn(result *plan.Values, rows [][]ast.Expr, c int) error {
	binder := p.binder(nil, "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE", "VALUES")
	binder.Outer, binder.Subquery = nil, nil
	cells := make([]expr.Expr, len(rows))
	var types []table.Type
	columnType := table.Of(table.Void)
	for r, row := range rows {
		var err error
		if cells[r], err = binder.Bind(row[c]); err != nil {
			return err
		}
		cellType := cells[r].Type()
		if cellType.Kind == table.Void || slices.ContainsFunc(types, cellType.Equal) {
			continue
		}
		types = append(types, cellType)
		common, ok := expr.CommonType(types...)
		// Unlike CASE, VALUES does not turn strings into other types.
		if !ok || (cellType.Kind == table.String) != (types[0].Kind == table.String) {
			return fault.New("INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE", "column %d of VALUES mixes %s and %s", c+1, columnType, cellType).
				At(row[c].Position()).WithNext("CAST the column's values to one type")
		}
		columnType = common
	}
	result.Columns[c] = table.Column(fmt.Sprintf("col%d", c+1), columnType)
	for r, cell := range cells {
		cell, err := expr.Cast(p.Env, rows[r][c].Position(), cell, columnType)
		if err != nil {
			return err
		}
		if result.Rows[r][c], err = expr.EvalRow(cell, nil); err != nil {
			return err
		}
	}
	return nil
}
