package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner/internal/query"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	unresolvedInMerge = "DELTA_MERGE_UNRESOLVED_EXPRESSION"
	useSource         = "compute it in the source, with USING (SELECT …)"
)

// checkSyntax refuses what must be computed in the source, and finds the
// subqueries among the values.
func (m *merger) checkSyntax() error {
	conditions, values := []ast.Expr{m.statement.On}, []ast.Expr(nil)
	for _, clause := range m.statement.Clauses {
		if clause.Condition != nil {
			conditions = append(conditions, clause.Condition)
		}
		for _, assignment := range clause.Set {
			values = append(values, assignment.Value)
		}
	}
	for _, e := range slices.Concat(conditions, values) {
		if err := query.RequireOneRow(e, "a condition or value of MERGE"); err != nil {
			return fault.From(err).WithNext(useSource)
		}
	}
	for _, condition := range conditions {
		if found := bind.Find(condition, bind.IsSubquery); found != nil {
			return fault.New("DELTA_UNSUPPORTED_SUBQUERY", "a condition of MERGE cannot have a subquery").At(found.Position()).WithNext(useSource)
		}
	}
	for _, value := range values {
		m.subqueries = append(m.subqueries, subqueriesOf(value)...)
	}
	return nil
}

func subqueriesOf(e ast.Expr) (found []ast.Expr) {
	if bind.IsSubquery(e) {
		return []ast.Expr{e}
	}
	for _, child := range bind.Children(e) {
		found = append(found, subqueriesOf(child)...)
	}
	return found
}

// checkSubqueries has the subqueries of a clause that sees one side planned over
// that side alone. In the join they could read the other's columns, as NULL.
func (m *merger) checkSubqueries(ctx context.Context) error {
	config := m.queryConfig()
	config.Notify = func(fault.Notice) {} // planning the join gives the same
	for _, clause := range m.statement.Clauses {
		alone := &ast.Select{Node: clause.Node, From: m.statement.Source}
		if clause.Match == ast.NotMatchedBySource {
			alone.From = m.statement.Table
		}
		for _, assignment := range clause.Set {
			for _, subquery := range subqueriesOf(assignment.Value) {
				alone.Items = append(alone.Items, ast.SelectItem{Expr: subquery})
			}
		}
		if clause.Match == ast.Matched || len(alone.Items) == 0 {
			continue
		}
		if _, err := query.Plan(ctx, config, &ast.Query{Body: alone}); err != nil {
			return unresolvedIn(clause.Match, err)
		}
	}
	return nil
}

// unresolvedIn has the error of an unknown column say what a kind of clause can read.
func unresolvedIn(match ast.MergeMatch, err error) error {
	failure := fault.From(err)
	if failure.Class != "UNRESOLVED_COLUMN" {
		return failure
	}
	failure.Class = unresolvedInMerge
	switch match {
	case ast.Matched:
	case ast.NotMatchedByTarget:
		failure.Message += " in the source, which is all that WHEN NOT MATCHED can read"
	case ast.NotMatchedBySource:
		failure.Message += " in the target, which is all that WHEN NOT MATCHED BY SOURCE can read"
	}
	return failure
}

// bind binds an expression over the columns that a kind of clause may refer to.
func (m *merger) bind(match ast.MergeMatch, e ast.Expr, as func(bind.Binder, ast.Expr) (expr.Expr, error)) (expr.Expr, error) {
	side := m.targetSide
	switch match {
	case ast.NotMatchedBySource:
	case ast.Matched:
		side.scope = slices.Concat(side.scope, m.sourceSide.scope)
	case ast.NotMatchedByTarget:
		side = m.sourceSide
	}
	bound, err := as(bind.Binder{Env: m.env(), Scope: side.scope, Intercept: func(e ast.Expr) (expr.Expr, error) {
		i := slices.Index(m.subqueries, e)
		if i < 0 {
			return nil, nil
		}
		c := m.sourceSide.start + len(m.sourceSide.scope) + i
		return expr.Column(c-side.start, m.joined.Root.Schema()[c].Type), nil
	}}, e)
	if err != nil {
		return nil, unresolvedIn(match, err)
	}
	return expr.Remap(bound, func(c int) int { return side.start + c }), nil
}

func (m *merger) condition(match ast.MergeMatch, e ast.Expr) (expr.Expr, error) {
	bound, err := m.bind(match, e, bind.Binder.Condition)
	if err == nil && !expr.Deterministic(bound) {
		return nil, fault.New("DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED", "a condition of MERGE cannot be random").
			At(e.Position()).WithNext("draw the number in the source, with USING (SELECT …)")
	}
	return bound, err
}

func (m *merger) edit(clause ast.MergeClause) (edit plan.Edit, err error) {
	if edit.When = m.rowsOf[clause.Match]; clause.Condition != nil {
		condition, err := m.condition(clause.Match, clause.Condition)
		if err != nil {
			return edit, err
		}
		// Rows of another kind must not reach the condition, which might fail on them.
		never := expr.Literal(table.BoolValue(false), table.Of(table.Boolean))
		if edit.When, err = expr.Case(m.env(), clause.Pos, edit.When, condition, never); err != nil {
			return edit, err
		}
	}
	if clause.Delete {
		edit.Kind = plan.DeleteRow
		return edit, nil
	}
	set, values, err := m.assignments(clause)
	if err != nil {
		return edit, err
	}
	if clause.Match == ast.NotMatchedByTarget {
		edit.Kind = plan.InsertRow
		edit.Recipe, err = m.insertRecipe(clause.Pos, set, values)
		return edit, err
	}
	edit.Kind = plan.UpdateRow
	edit.Recipe, err = m.updateClauseRecipe(clause, set, values)
	return edit, err
}

func (m *merger) updateClauseRecipe(clause ast.MergeClause, set []ast.Assignment, values []expr.Expr) (_ *newrows.Recipe, err error) {
	schema := m.written.Snapshot.Schema
	old := make([]expr.Expr, len(schema))
	for c, column := range schema {
		if c >= len(m.targetSide.scope) || !m.reads(column.Name) {
			old[c] = expr.Literal(table.Null, column.Type)
		} else if old[c], err = m.kept(m.targetSide.column(c), column.Type); err != nil {
			return nil, err
		}
	}
	for i := 0; clause.Star && m.statement.EvolvesSchema && i < len(set); i++ {
		if values[i], err = m.overlay(values[i], old[schema.Index(set[i].Column.Parts[0])]); err != nil {
			return nil, err
		}
	}
	return m.updateRecipe(m.written, m.statement.Table, old, set, values)
}

// assignments returns what a clause sets, and the values. That of DEFAULT is nil.
func (m *merger) assignments(clause ast.MergeClause) (_ []ast.Assignment, _ []expr.Expr, err error) {
	if clause.Star {
		return m.expandStar(clause.Node)
	}
	values := make([]expr.Expr, len(clause.Set))
	for i, assignment := range clause.Set {
		values[i], err = m.bind(clause.Match, assignment.Value, bind.Binder.Bind)
		// A column of that name goes first.
		if err != nil && (!isDefault(assignment.Value) || fault.ClassOf(err) != unresolvedInMerge) {
			return nil, nil, err
		}
	}
	return clause.Set, values, nil
}

// expandStar gives each column of the target the source's column of its name.
func (m *merger) expandStar(at ast.Node) (set []ast.Assignment, values []expr.Expr, err error) {
	for _, column := range m.written.Snapshot.Schema {
		name := ast.Name{Node: at, Parts: []string{column.Name}}
		c, _, err := m.sourceSide.scope.Resolve(name)
		switch {
		case err == nil:
			set = append(set, ast.Assignment{Column: name, Value: &ast.ColumnRef{Name: name}})
			values = append(values, m.sourceSide.column(c))
		case fault.ClassOf(err) != "UNRESOLVED_COLUMN":
			return nil, nil, err
		case !m.isComputed(column.Name) && !m.statement.EvolvesSchema:
			return nil, nil, fault.New(unresolvedInMerge, "* needs every column of %s, and the source has no %s", m.target.Name, name).
				At(at.Pos).WithNext("add it to the source, list the columns, or write MERGE WITH SCHEMA EVOLUTION")
		}
	}
	return set, values, nil
}

func (m *merger) insertRecipe(pos fault.Position, set []ast.Assignment, values []expr.Expr) (*newrows.Recipe, error) {
	scope, align := bind.ScopeOf(m.written.Snapshot.Schema, qualifierOf(m.statement.Table)...), expr.AlignFields
	if m.statement.EvolvesSchema {
		align = expr.FillFields
	}
	given, named := make([]newrows.Given, len(scope)), make([]bool, len(scope))
	for i, assignment := range set {
		name := assignment.Column
		c, fields, err := scope.Resolve(name)
		switch {
		case err != nil:
			return nil, err
		case len(fields) > 0:
			return nil, fault.New("DELTA_UNSUPPORTED_NESTED_FIELD_IN_OPERATION", "INSERT cannot name the field %s", strings.Join(fields, ".")).
				At(name.Pos).WithNext("give the whole of %s, with named_struct", table.QuoteName(scope[c].Name))
		case named[c]:
			return nil, fault.New("DELTA_DUPLICATE_COLUMNS_ON_INSERT", "INSERT names %s twice", name).At(name.Pos).WithNext("name it once")
		}
		if named[c] = true; values[i] != nil {
			if given[c].Value, err = align(m.env(), name.Pos, values[i], scope[c].Type); err != nil {
				return nil, err
			}
		}
	}
	return newrows.Plan(m.env(), pos, m.target.Name, m.written.Snapshot, given)
}
