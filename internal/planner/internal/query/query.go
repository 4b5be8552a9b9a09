// Package query plans SELECT and VALUES. It resolves names as Spark does, builds
// a tree of operators, and then narrows the tree to the columns and files that
// the result needs. It reads no data file.
package query

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Config is what planning needs of a session.
type Config struct {
	Env    bind.Env
	Open   func(ctx context.Context, name ast.TableName, asOf *ast.AsOf) (plan.Target, error)
	Notify func(fault.Notice)
	// Store reaches files that belong to no table.
	Store storage.Store
	// OpenChanges opens the feed that a call of table_changes names.
	OpenChanges func(ctx context.Context, call *ast.TableFunction) (plan.Target, error)
	// Inspect reads one of a table's metadata tables. It returns nil if the name is of no table that has any.
	Inspect func(ctx context.Context, name ast.TableName, metadataTable string, asOf *ast.AsOf) (*plan.Values, error)
	// Edited is set if the query finds rows for a statement to change.
	Edited Edited
}

type planner struct {
	Config
	scans []*plan.Scan
	// named is the innermost query of a WITH clause that is in sight.
	named     *namedQuery
	namedUses int
	// enclosing is set while a subquery of an expression is planned, which planInner does.
	enclosing  *enclosure
	planInner  func(*ast.Query) (relation, error)
	subqueries []*subquery
	// withMetadata holds the tables whose _metadata a query may use.
	withMetadata []*ast.TableRef
}

// relation is an operator, and the names by which SQL knows its columns.
type relation struct {
	operator plan.Operator
	scope    bind.Scope
}

func relationOf(operator plan.Operator) relation {
	return relation{operator, bind.ScopeOf(operator.Schema())}
}

func newPlanner(ctx context.Context, config Config) *planner {
	p := &planner{Config: config}
	p.Open = pinned(config.Open)
	p.planInner = func(inner *ast.Query) (relation, error) { return p.query(ctx, inner) }
	return p
}

// Plan plans a query.
func Plan(ctx context.Context, config Config, statement *ast.Query) (*plan.Query, error) {
	p := newPlanner(ctx, config)
	result, err := p.query(ctx, statement)
	if err != nil {
		return nil, err
	}
	root, _ := narrow(result.operator, upTo(len(result.scope)))
	return &plan.Query{Root: root, Scans: p.scans}, nil
}

func (p *planner) query(ctx context.Context, query *ast.Query) (relation, error) {
	if query.With != nil {
		return p.with(ctx, query)
	}
	var result relation
	var err error
	switch body := query.Body.(type) {
	case *ast.Select:
		result, err = p.selectRows(ctx, body, query.OrderBy)
	case *ast.SetOperation:
		if result, err = p.setOperation(ctx, body); err == nil {
			result, err = p.orderResult(result, query.OrderBy, nil)
		}
	case *ast.Values:
		if result, err = p.values(body); err == nil {
			result, err = p.orderResult(result, query.OrderBy, nil)
		}
	}
	if err != nil || query.Limit == nil && query.Offset == nil {
		return result, err
	}
	count, err := p.rowCount("LIMIT", query.Limit, plan.NoLimit)
	if err != nil {
		return relation{}, err
	}
	offset, err := p.rowCount("OFFSET", query.Offset, 0)
	result.operator = limit(result.operator, offset, count)
	return result, err
}

// rowCount evaluates the argument of LIMIT or OFFSET.
func (p *planner) rowCount(clause string, e ast.Expr, absent int64) (int64, error) {
	if e == nil {
		return absent, nil
	}
	invalid := func(cause, problem string) (int64, error) {
		return 0, fault.New("INVALID_LIMIT_LIKE_EXPRESSION."+cause, "%s %s", clause, problem).At(e.Position()).
			WithNext("give a whole number of rows, 0 or more")
	}
	if bind.Contains(e, isColumnRef) || bind.Contains(e, isAggregate) {
		return invalid("IS_UNFOLDABLE", "must be a constant")
	}
	value, valueType, err := bind.Constant(p.Env, e)
	switch {
	case err != nil:
		return 0, err
	case !valueType.Kind.Integral():
		return invalid("DATA_TYPE", "cannot be of type "+valueType.String())
	case value.IsNull():
		return invalid("IS_NULL", "cannot be NULL")
	case value.Int() < 0:
		return invalid("IS_NEGATIVE", "cannot be negative")
	}
	return value.Int(), nil
}

// binder binds expressions in a place where aggregates are an error of a class.
func (p *planner) binder(scope bind.Scope, class, place string) bind.Binder {
	binder := p.newBinder(scope)
	binder.Intercept = func(e ast.Expr) (expr.Expr, error) { return nil, requireScalar(e, class, place) }
	return binder
}

func isColumnRef(e ast.Expr) bool {
	_, ok := e.(*ast.ColumnRef)
	return ok
}

// upTo returns 0, 1, … count-1.
func upTo(count int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// columnsOf returns an expression for each column of a schema.
func columnsOf(schema table.Schema) []expr.Expr {
	columns := make([]expr.Expr, len(schema))
	for i, field := range schema {
		columns[i] = expr.Column(i, field.Type)
	}
	return columns
}

// extend returns the input with one more column.
func extend(input plan.Operator, name string, e expr.Expr) plan.Operator {
	schema := input.Schema()
	return &plan.Project{
		Input: input, Exprs: append(columnsOf(schema), e),
		Columns: append(slices.Clone(schema), table.Column(name, e.Type())),
	}
}

func indexOfExpr(exprs []expr.Expr, e expr.Expr) int {
	return slices.IndexFunc(exprs, func(other expr.Expr) bool { return expr.Equal(e, other) })
}
