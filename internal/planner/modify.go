package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner/internal/query"
	"github.com/lakesql/lakesql/internal/table"
)

// openEdited opens the table whose rows a statement changes.
func (p *planner) openEdited(ctx context.Context, ref *ast.TableRef, accesses ...table.Access) (plan.Target, error) {
	if ref.AsOf != nil {
		return plan.Target{}, fault.New("INVALID_TIME_TRAVEL_SPEC", "a past version of a table cannot be changed").At(ref.AsOf.Pos).
			WithNext("leave out the version, or bring it back first with RESTORE")
	}
	if len(ref.Alias.Columns) > 0 {
		return plan.Target{}, fault.New("COLUMN_ALIASES_NOT_ALLOWED", "the columns of the table that is changed cannot be renamed").At(ref.Pos).
			WithNext("leave out the list after %s", ref.Alias.Name)
	}
	return p.openForChange(ctx, ref.Table, accesses...)
}

func (p *planner) deleteRows(ctx context.Context, statement *ast.Delete) (plan.Plan, error) {
	target, err := p.openEdited(ctx, statement.Table, table.RemoveRows)
	if err != nil {
		return nil, err
	}
	return p.deletion(ctx, plan.Delete, target, statement.Table, statement.Where)
}

func (p *planner) truncate(ctx context.Context, statement *ast.Truncate) (plan.Plan, error) {
	target, err := p.openForChange(ctx, statement.Table, table.RemoveRows)
	if err != nil {
		return nil, err
	}
	return p.deletion(ctx, plan.Truncate, target, &ast.TableRef{Node: statement.Node, Table: statement.Table}, nil)
}

// deletion plans to delete the rows for which a condition, if there is one, is true.
func (p *planner) deletion(ctx context.Context, kind plan.ModifyKind, target plan.Target, ref *ast.TableRef, where ast.Expr) (*plan.Modify, error) {
	source, err := p.editQuery(ctx, target, ref, nil, ref, where)
	if err != nil {
		return nil, err
	}
	modify := &plan.Modify{Kind: kind, Predicate: spell(where), Edits: plan.Edits{Target: target, Read: partitionsRead(target, source)}}
	if files, whole := wholeFiles(source); whole {
		modify.Dropped = files
		return modify, nil
	}
	modify.Source, modify.Clauses = source, []plan.Edit{{Kind: plan.DeleteRow}}
	return modify, fault.Locate(target.Snapshot.Source.Allows(table.RewriteFiles), ref.Pos)
}

// spell returns a condition as the history shows it, or "" for none.
func spell(condition ast.Expr) string {
	if condition == nil {
		return ""
	}
	return bind.Scope(nil).Name(condition)
}

// wholeFiles returns the files of a query that gives every row of each.
func wholeFiles(source *plan.Query) ([]*table.File, bool) {
	for _, operator := range source.Operators() {
		switch operator := operator.(type) {
		case *plan.Project:
		case *plan.Scan:
			return operator.Files, operator.Where.Expr == nil && len(source.Scans) == 1
		default:
			return nil, false
		}
	}
	return nil, false
}

func (p *planner) update(ctx context.Context, statement *ast.Update) (plan.Plan, error) {
	ref := statement.Table
	target, err := p.openEdited(ctx, ref, table.RemoveRows, table.AppendRows)
	if err != nil {
		return nil, err
	}
	schema, items := target.Snapshot.Schema, targetItems(target, ref)
	itemOf := map[int]int{}
	for i, entry := range statement.Set {
		if isDefault(entry.Value) && schema.Index("default") < 0 {
			continue
		}
		if err := query.RequireOneRow(entry.Value, "SET"); err != nil {
			return nil, err
		}
		itemOf[i], items = len(items), append(items, ast.SelectItem{Expr: entry.Value})
	}
	source, err := p.editQuery(ctx, target, ref, items, ref, statement.Where)
	if err != nil {
		return nil, err
	}
	var selected []expr.Expr
	for c, column := range source.Root.Schema()[plan.AddressWidth:] {
		selected = append(selected, expr.Column(plan.AddressWidth+c, column.Type))
	}
	values := make([]expr.Expr, len(statement.Set))
	for i, item := range itemOf {
		values[i] = selected[item]
	}
	recipe, err := p.updateRecipe(target, ref, selected[:len(schema)], statement.Set, values)
	return &plan.Modify{Kind: plan.Update, Predicate: spell(statement.Where), Edits: plan.Edits{
		Statement: table.Updating, Target: target, Source: source, Clauses: []plan.Edit{{Kind: plan.UpdateRow, Recipe: recipe}}, Read: partitionsRead(target, source),
	}}, err
}

// replaceWhere plans to delete the rows that match a condition, and to insert others that do.
func (p *planner) replaceWhere(ctx context.Context, statement *ast.Insert, insert *plan.Insert) (*plan.Modify, error) {
	target, ref := insert.Target, &ast.TableRef{Node: statement.Node, Table: statement.Table}
	if statement.Overwrite || len(statement.Partition) > 0 {
		return nil, fault.New("DELTA_REPLACE_WHERE_WITH_DYNAMIC_PARTITION_OVERWRITE", "REPLACE WHERE goes with neither OVERWRITE nor PARTITION (…)").
			At(statement.ReplaceWhere.Position()).WithNext("write INSERT INTO, and choose partitions in the condition")
	}
	condition, err := bind.Binder{Env: p.env(), Scope: bind.ScopeOf(target.Snapshot.Schema, qualifierOf(ref)...)}.Condition(statement.ReplaceWhere)
	if err != nil {
		return nil, err
	}
	if !expr.Deterministic(condition) {
		return nil, fault.New("DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED", "the condition of REPLACE WHERE cannot be random").
			At(statement.ReplaceWhere.Position()).WithNext("run a DELETE, then an INSERT")
	}
	modify, err := p.deletion(ctx, plan.ReplaceWhere, target, ref, statement.ReplaceWhere)
	if err != nil {
		return nil, err
	}
	insert.Recipe = insert.Recipe.Within(condition, modify.Predicate)
	modify.Appended, modify.Read = insert, eitherPartition(insert.Read, modify.Read)
	return modify, nil
}
