package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner/internal/query"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) addConstraint(ctx context.Context, statement *ast.AddConstraint) (plan.Plan, error) {
	planned, err := p.alterConstraint(ctx, statement.Table, table.ConstraintChange{Name: statement.Name, Check: statement.Check})
	if err != nil {
		return nil, err
	}
	if err = p.checkConstraint(planned.Target.Snapshot, statement.Check); err == nil {
		planned.Violations, err = p.violations(ctx, planned.Target, statement)
	}
	if err != nil {
		// The place is one in the stored text, not in the script.
		failure := fault.From(err)
		failure.Position = statement.Pos
		return nil, failure
	}
	return planned, nil
}

func (p *planner) dropConstraint(ctx context.Context, statement *ast.DropConstraint) (plan.Plan, error) {
	planned, err := p.alterConstraint(ctx, statement.Table, table.ConstraintChange{Name: statement.Name, IfExists: statement.IfExists})
	if err != nil {
		return nil, err
	}
	if len(planned.Preview.Steps) == 0 {
		return &plan.Nothing{Reason: planned.Target.Name + " has no constraint " + table.QuoteName(statement.Name)}, nil
	}
	return planned, nil
}

func (p *planner) alterConstraint(ctx context.Context, name ast.TableName, change table.ConstraintChange) (*plan.AlterConstraint, error) {
	target, err := p.openForChange(ctx, name, table.AlterMetadata)
	if err != nil {
		return nil, err
	}
	preview, err := target.Table.PreviewConstraint(target.Snapshot, change)
	return &plan.AlterConstraint{Target: target, Change: change, Preview: preview}, err
}

// checkConstraint binds a condition as each later write will: from its stored text.
func (p *planner) checkConstraint(snapshot *table.Snapshot, text string) error {
	parsed, err := grammar.ParseExpression(text)
	if err != nil {
		return err
	}
	if err := query.RequireOneRow(parsed, "a constraint"); err != nil {
		return fault.From(err).WithNext("state what must hold of each row by itself")
	}
	condition, err := bind.Binder{Env: p.env(), Scope: bind.ScopeOf(snapshot.Schema)}.Bind(parsed)
	switch {
	case err != nil:
		return err
	case condition.Type().Kind != table.Boolean:
		return fault.New("DELTA_NON_BOOLEAN_CHECK_CONSTRAINT", "CHECK (%s) is of type %s, not boolean", text, condition.Type()).
			WithNext("compare it with something")
	case !expr.Deterministic(condition):
		return fault.New("DELTA_NON_DETERMINISTIC_EXPRESSION_IN_CHECK_CONSTRAINT", "CHECK (%s) may give two answers for one row", text).
			WithNext("leave out random numbers")
	}
	return nil
}

// violations plans to count the target's rows for which the condition is not true.
func (p *planner) violations(ctx context.Context, target plan.Target, statement *ast.AddConstraint) (*plan.Query, error) {
	broken, err := grammar.ParseExpression("NOT (" + statement.Check + ") OR (" + statement.Check + ") IS NULL")
	if err != nil {
		return nil, err
	}
	return p.countRows(ctx, target, statement.Table, broken)
}

// countRows plans to count the rows of an open table that meet a condition.
func (p *planner) countRows(ctx context.Context, target plan.Target, name ast.TableName, condition ast.Expr) (*plan.Query, error) {
	count, err := grammar.ParseExpression("count(*)")
	if err != nil {
		return nil, err
	}
	config := p.queryConfig()
	config.Open = func(context.Context, ast.TableName, *ast.AsOf) (plan.Target, error) { return target, nil }
	return query.Plan(ctx, config, &ast.Query{Body: &ast.Select{
		Items: []ast.SelectItem{{Expr: count}}, From: &ast.TableRef{Table: name}, Where: condition,
	}})
}
