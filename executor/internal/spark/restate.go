package spark

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// restated returns a statement in a form that Spark takes, where it is stricter
// than lakesql. It leaves the original as it is.
func restated(statement ast.Statement, target *remoteTable) ast.Statement {
	switch s := statement.(type) {
	case *ast.Insert:
		insert := *s
		insert.Query = target.castValues(s)
		return &insert
	case *ast.Update:
		update := *s
		update.Set = target.castAssigned(s.Set)
		return &update
	case *ast.Merge:
		merge := *s
		merge.Source, merge.Clauses = withoutColumnAliases(s.Source), slices.Clone(s.Clauses)
		for i, clause := range merge.Clauses {
			merge.Clauses[i].Set = target.castAssigned(clause.Set)
		}
		return &merge
	default:
		return statement
	}
}

// withoutColumnAliases moves the column names of a MERGE's source into a subquery.
func withoutColumnAliases(source ast.Relation) ast.Relation {
	var alias ast.Alias
	switch source := source.(type) {
	case *ast.TableRef:
		alias = source.Alias
	case *ast.Subquery:
		alias = source.Alias
	case *ast.TableFunction:
		alias = source.Alias
	}
	if len(alias.Columns) == 0 {
		return source
	}
	all := &ast.Select{Items: []ast.SelectItem{{Expr: &ast.Star{}}}, From: source}
	return &ast.Subquery{Query: &ast.Query{Body: all}, Alias: ast.Alias{Name: alias.Name}}
}

// cast gives a string literal the type of its column, which Spark does by itself only for Delta.
func (t *remoteTable) cast(value ast.Expr, column table.Path) ast.Expr {
	literal, ok := value.(*ast.Literal)
	if !ok || literal.Kind != ast.StringLiteral || t.isDelta() {
		return value
	}
	field, _, found := t.Snapshot.Schema.Find(column)
	if !found && len(column) > 1 { // after the table's name
		field, _, found = t.Snapshot.Schema.Find(column[1:])
	}
	if !found || field.Type.Kind == table.String {
		return value
	}
	return &ast.Cast{Operand: value, To: field.Type}
}

func (t *remoteTable) castAssigned(assignments []ast.Assignment) []ast.Assignment {
	assignments = slices.Clone(assignments)
	for i, assignment := range assignments {
		assignments[i].Value = t.cast(assignment.Value, assignment.Column.Parts)
	}
	return assignments
}

func (t *remoteTable) castValues(insert *ast.Insert) *ast.Query {
	values, ok := insert.Query.Body.(*ast.Values)
	if !ok || insert.ByName || insert.Query.OrderBy != nil {
		return insert.Query
	}
	var columns []table.Path
	for _, name := range insert.Columns {
		columns = append(columns, name.Parts)
	}
	schema := t.Snapshot.Schema
	for i, field := range schema {
		static := func(p ast.PartitionValue) bool { return p.Value != nil && schema.Index(p.Column.Parts[0]) == i }
		if len(insert.Columns) == 0 && !slices.ContainsFunc(insert.Partition, static) {
			columns = append(columns, table.Path{field.Name})
		}
	}
	query, cast := *insert.Query, &ast.Values{}
	for _, row := range values.Rows {
		row = slices.Clone(row)
		for i := range min(len(row), len(columns)) {
			row[i] = t.cast(row[i], columns[i])
		}
		cast.Rows = append(cast.Rows, row)
	}
	query.Body = cast
	return &query
}
