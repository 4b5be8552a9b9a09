package planner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// WITH SCHEMA EVOLUTION, the statement's conditions and values read the target as it is,
// and its rows are written to the target as it will be.

// evolve gives the written target what the clauses take from the source, and describes that.
func (m *merger) evolve(ctx context.Context) (steps []string, err error) {
	var source table.Schema
	for _, column := range m.sourceSide.scope {
		source = append(source, column.Field)
	}
	source = plan.Unstored(source)
	change := &table.ColumnChange{Table: m.target.Name}
	if slices.ContainsFunc(m.statement.Clauses, func(clause ast.MergeClause) bool { return clause.Star }) {
		m.absorb(change, nil, m.target.Snapshot.Schema, source)
	} else {
		for _, clause := range m.statement.Clauses {
			for _, assignment := range clause.Set {
				m.absorbAssigned(change, assignment, source)
			}
		}
	}
	if len(change.Add)+len(change.Alter) == 0 {
		return nil, nil
	}
	before := m.target.Snapshot
	preview, err := m.target.Table.PreviewColumns(before, *change)
	if err != nil {
		return nil, err
	}
	m.notifyAll(preview.Notices)
	if m.written.Snapshot, err = m.target.Table.Evolve(ctx, before, *change); err != nil {
		return nil, err
	}
	// A row's address names its file by its place in the list.
	if !slices.EqualFunc(before.Files, m.written.Snapshot.Files, func(a, b *table.File) bool { return a.Location == b.Location }) {
		return nil, fault.New("INTERNAL_ERROR", "the table lists other files under its new columns").WithNext("report this as a bug in lakesql")
	}
	return preview.Steps, nil
}

// absorbAssigned takes in the column or field that is set, if the source has it under the same path.
// One that the target has too changes only if it is set to just that.
func (m *merger) absorbAssigned(change *table.ColumnChange, assignment ast.Assignment, source table.Schema) {
	path, schema := table.Path(assignment.Column.Parts), m.target.Snapshot.Schema
	for skipped := range path {
		if skipped > 0 && !m.targetSide.scope[0].QualifiedBy(path[:skipped]) {
			continue
		}
		named := path[skipped:]
		field, _, inSource := source.Find(named)
		parent, spelled, hasParent := schema.Find(named[:len(named)-1])
		if len(named) == 1 {
			parent, hasParent = table.Column("", table.StructOf(schema...)), true
		}
		if !inSource || !hasParent || parent.Type.Kind != table.Struct {
			continue
		}
		value, isColumn := assignment.Value.(*ast.ColumnRef)
		if parent.Type.Fields.Index(field.Name) < 0 || isColumn && strings.EqualFold(value.Parts[len(value.Parts)-1], field.Name) {
			m.absorb(change, spelled, parent.Type.Fields, table.Schema{field})
		}
		return
	}
}

// absorb adds the fields that the target lacks, at any depth, and widens those that its format lets it.
func (m *merger) absorb(change *table.ColumnChange, parent table.Path, target, source table.Schema) {
	for _, given := range source {
		i := target.Index(given.Name)
		if i < 0 {
			added := func(other table.NewColumn) bool {
				return slices.Equal(other.Parent, parent) && other.Field.Name == given.Name
			}
			if !slices.ContainsFunc(change.Add, added) {
				change.Add = append(change.Add, table.NewColumn{Parent: parent, Field: given})
			}
			continue
		}
		path, own := append(slices.Clip(parent), target[i].Name), target[i].Type
		if own.Kind == given.Type.Kind && own.Kind.Nested() {
			m.absorb(change, path, own.Fields, given.Type.Fields)
		} else if wider, ok := widerOfKin(own, given.Type); ok {
			widening := []table.ColumnAlteration{{Column: path, Type: new(table.Column("", wider))}}
			// Otherwise the values are cast, as without evolution.
			if _, err := m.target.Table.PreviewColumns(m.target.Snapshot, table.ColumnChange{Alter: widening}); err == nil {
				change.Alter = append(change.Alter, widening...)
			}
		}
	}
}

// widerOfKin returns the type that holds both, if they are of one family and it is not the first.
func widerOfKin(own, given table.Type) (table.Type, bool) {
	a, b := own.Kind, given.Kind
	kin := a.Integral() && b.Integral() || a.Floating() && b.Floating() || a == table.Decimal && b == a || a == table.Date && b == table.TimestampNTZ
	wider, ok := expr.CommonType(own, given)
	return wider, kin && ok && !wider.Equal(own)
}

// kept restates a value of the target as its evolved type.
func (m *merger) kept(old expr.Expr, to table.Type) (expr.Expr, error) {
	if old.Type().Equal(to) {
		return old, nil
	}
	filled, err := expr.FillFields(m.env(), m.statement.Pos, old, to)
	if err != nil {
		return nil, err
	}
	return expr.Cast(m.env(), m.statement.Pos, filled, to)
}

// overlay returns a value from the source, with the old one's struct fields where it has none.
func (m *merger) overlay(value, old expr.Expr) (expr.Expr, error) {
	env, pos, to := m.env(), m.statement.Pos, old.Type()
	if to.Kind != table.Struct || value.Type().Kind != table.Struct || !lacksField(value.Type(), to) {
		return expr.FillFields(env, pos, value, to)
	}
	parts := make([]expr.Expr, len(to.Fields))
	for i, field := range to.Fields {
		var err error
		if parts[i], err = expr.Field(env, pos, old, field.Name); err == nil && value.Type().Fields.Index(field.Name) >= 0 {
			var given expr.Expr
			if given, err = expr.Field(env, pos, value, field.Name); err == nil {
				parts[i], err = m.overlay(given, parts[i])
			}
		}
		if err != nil {
			return nil, err
		}
	}
	merged := expr.Struct(to.Fields.Names(), parts)
	noValue, valueErr := expr.Unary(env, pos, ast.IsNull, value)
	noOld, oldErr := expr.Unary(env, pos, ast.IsNull, old)
	if err := cmp.Or(valueErr, oldErr); err != nil {
		return nil, err
	}
	return expr.Case(env, pos, expr.And(noValue, noOld), expr.Literal(table.Null, merged.Type()), merged)
}

// lacksField reports whether a struct, or one directly inside it, lacks a field of another.
func lacksField(from, to table.Type) bool {
	return from.Kind == table.Struct && to.Kind == table.Struct && slices.ContainsFunc(to.Fields, func(field table.Field) bool {
		i := from.Fields.Index(field.Name)
		return i < 0 || lacksField(from.Fields[i].Type, field.Type)
	})
}
