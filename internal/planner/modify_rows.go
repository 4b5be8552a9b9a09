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

// editQuery plans the source of plan.Edits: the address of the target's row, then
// the items. From holds ref, which stands for the target.
func (p *planner) editQuery(ctx context.Context, target plan.Target, ref *ast.TableRef, items []ast.SelectItem, from ast.Relation, where ast.Expr) (*plan.Query, error) {
	var addresses []ast.SelectItem
	for _, column := range plan.AddressColumns(target.Snapshot) {
		addresses = append(addresses, columnItem(ref, column))
	}
	if len(addresses) < plan.AddressWidth {
		null := &ast.Literal{Node: ref.Node, Kind: ast.NullLiteral}
		addresses = append(addresses, ast.SelectItem{Expr: &ast.Cast{Node: ref.Node, Operand: null, To: table.Of(table.Long)}})
	}
	config := p.queryConfig()
	config.Edited = query.Edited{Ref: ref, Target: target}
	return query.Plan(ctx, config, &ast.Query{Body: &ast.Select{Node: ref.Node, Items: append(addresses, items...), From: from, Where: where}})
}

// qualifierOf returns the names that qualify the columns of a table.
func qualifierOf(ref *ast.TableRef) []string {
	if ref.Alias.Name != "" {
		return []string{ref.Alias.Name}
	}
	return ref.Table.Parts
}

func columnItem(ref *ast.TableRef, column table.Field) ast.SelectItem {
	return ast.SelectItem{Expr: &ast.ColumnRef{Name: ast.Name{Node: ref.Node, Parts: append(slices.Clone(qualifierOf(ref)), column.Name)}}}
}

// targetItems selects each of the target's columns.
func targetItems(target plan.Target, ref *ast.TableRef) []ast.SelectItem {
	items := make([]ast.SelectItem, len(target.Snapshot.Schema))
	for c, column := range target.Snapshot.Schema {
		items[c] = columnItem(ref, column)
	}
	return items
}

// assignment gives a value to the field at a path. A nil value is DEFAULT.
type assignment struct {
	name  ast.Name
	path  []string
	value expr.Expr
}

// updateRecipe plans the row that takes the place of the one whose columns are old.
// Values has the value of each of set, or nil for DEFAULT.
func (p *planner) updateRecipe(target plan.Target, ref *ast.TableRef, old []expr.Expr, set []ast.Assignment, values []expr.Expr) (*newrows.Recipe, error) {
	schema := target.Snapshot.Schema
	scope, byColumn := bind.ScopeOf(schema, qualifierOf(ref)...), make([][]assignment, len(schema))
	for i, entry := range set {
		c, path, err := scope.Resolve(entry.Column)
		if err != nil {
			return nil, err
		}
		byColumn[c] = append(byColumn[c], assignment{entry.Column, path, values[i]})
	}
	given := make([]newrows.Given, len(schema))
	for c, field := range schema {
		value, err := p.assigned(field, old[c], byColumn[c])
		if err != nil {
			return nil, err
		}
		given[c] = newrows.Given{Value: value, Kept: len(byColumn[c]) == 0}
	}
	return newrows.PlanUpdate(p.env(), ref.Pos, target.Name, target.Snapshot, given)
}

// assigned returns a field's value after some assignments to it or to its parts.
func (p *planner) assigned(field table.Field, old expr.Expr, assignments []assignment) (expr.Expr, error) {
	if len(assignments) == 0 {
		return old, nil
	}
	first := assignments[0]
	if !slices.ContainsFunc(assignments, func(a assignment) bool { return len(a.path) == 0 }) {
		return p.assignedParts(field, old, assignments)
	}
	if len(assignments) > 1 {
		second := assignments[1].name
		return nil, fault.New("DELTA_CONFLICT_SET_COLUMN", "SET gives %s more than one value", table.QuoteName(field.Name)).
			At(second.Pos).WithNext("keep one of %s and %s", first.name, second)
	}
	if first.value == nil {
		return nil, nil
	}
	value, err := expr.AlignFields(p.env(), first.name.Pos, first.value, field.Type)
	if err != nil {
		return nil, err
	}
	return expr.Assign(p.env(), first.name.Pos, value, field)
}

func (p *planner) assignedParts(field table.Field, old expr.Expr, assignments []assignment) (expr.Expr, error) {
	name, fields := assignments[0].name, field.Type.Fields
	if field.Type.Kind != table.Struct {
		return nil, fault.New("DELTA_UNSUPPORTED_FIELD_UPDATE_NON_STRUCT", "%s is of type %s, so its parts cannot be set", table.QuoteName(field.Name), field.Type).
			At(name.Pos).WithNext("give the whole of it a new value")
	}
	byField := make([][]assignment, len(fields))
	for _, a := range assignments {
		f := fields.Index(a.path[0])
		if f < 0 {
			return nil, fault.New("FIELD_NOT_FOUND", "there is no field %s", a.name).At(a.name.Pos).
				WithNext("the fields are %s", strings.Join(fields.Names(), ", ")).Suggest(a.path[0], fields.Names())
		}
		if a.value == nil {
			a.value = expr.Literal(table.Null, table.Of(table.Void)) // only columns have defaults
		}
		byField[f] = append(byField[f], assignment{a.name, a.path[1:], a.value})
	}
	parts := make([]expr.Expr, len(fields))
	for f, part := range fields {
		before, err := expr.Field(p.env(), name.Pos, old, part.Name)
		if err == nil {
			parts[f], err = p.assigned(part, before, byField[f])
		}
		if err != nil {
			return nil, err
		}
	}
	return expr.Struct(fields.Names(), parts), nil
}
