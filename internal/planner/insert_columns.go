package planner

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// staticValue is a partition column whose value PARTITION (…) fixes.
type staticValue struct {
	field table.Field
	// column is its index among the values of a partition.
	column int
	value  table.Value
	pos    fault.Position
}

type staticValues []staticValue

func (s staticValues) of(name string) (staticValue, bool) {
	if i := slices.IndexFunc(s, func(fixed staticValue) bool { return fixed.field.Name == name }); i >= 0 {
		return s[i], true
	}
	return staticValue{}, false
}

func (s staticValues) match(partition []table.Value) bool {
	return !slices.ContainsFunc(s, func(fixed staticValue) bool {
		return !fixed.field.Unpadded(fixed.value).Equal(fixed.field.Unpadded(partition[fixed.column]))
	})
}

// under restates the values for the partitions of a spec, or is false if those lack one.
func (s staticValues) under(snapshot *table.Snapshot, spec *table.PartitionSpec) (staticValues, bool) {
	restated := slices.Clone(s)
	for i, fixed := range s {
		if restated[i].column = slices.Index(snapshot.IdentityColumns(spec), snapshot.Schema.Index(fixed.field.Name)); restated[i].column < 0 {
			return nil, false
		}
	}
	return restated, true
}

func (p *planner) staticPartition(target plan.Target, clause []ast.PartitionValue) (staticValues, error) {
	var columns table.Schema
	var positions []int
	for position, index := range target.Snapshot.IdentityColumns(nil) {
		if index >= 0 {
			columns, positions = append(columns, target.Snapshot.Schema[index]), append(positions, position)
		}
	}
	var static staticValues
	named := map[int]bool{}
	for _, entry := range clause {
		c := columns.Index(entry.Column.Parts[0])
		if c < 0 || len(entry.Column.Parts) > 1 {
			err := fault.New("NON_PARTITION_COLUMN", "%s is not a partition column of %s", entry.Column, target.Name).At(entry.Column.Pos)
			if titles := plan.PartitionTitles(target.Snapshot); len(titles) > len(columns) {
				return nil, err.WithNext("it is partitioned by %s; PARTITION (…) takes no transform, so choose rows with REPLACE WHERE", strings.Join(titles, ", "))
			}
			if len(columns) == 0 {
				return nil, err.WithNext("the table is not partitioned; leave out PARTITION (…)")
			}
			return nil, err.WithNext("it is partitioned by %s", strings.Join(columns.Names(), ", "))
		}
		if named[c] {
			return nil, fault.New("DUPLICATE_KEY", "PARTITION names %s twice", entry.Column).At(entry.Column.Pos).WithNext("name it once")
		}
		named[c] = true
		if entry.Value == nil {
			continue
		}
		value, err := p.partitionValue(entry.Value, columns[c])
		if err != nil {
			return nil, err
		}
		static = append(static, staticValue{field: columns[c], column: positions[c], value: value, pos: entry.Column.Pos})
	}
	return static, nil
}

// partitionValue goes by way of text, as Spark does, so that 1.5 is no value of
// an integer column and does not stand for the partition 1.
func (p *planner) partitionValue(source ast.Expr, column table.Field) (table.Value, error) {
	env, pos := p.env(), source.Position()
	value, err := bind.Binder{Env: env}.Bind(source)
	if err == nil && value.Type().Kind.Numeric() {
		value, err = expr.Cast(env, pos, value, table.Of(table.String))
	}
	if err == nil {
		value, err = expr.Cast(env, pos, value, column.Type)
	}
	if err == nil {
		value, err = expr.Assign(env, pos, value, column)
	}
	if err != nil {
		return table.Null, err
	}
	return expr.EvalRow(value, nil)
}

// suppliedColumns returns the target's column for each column of the source.
func suppliedColumns(target plan.Target, statement *ast.Insert, source table.Schema, static staticValues) (table.Schema, error) {
	names := statement.Columns
	if statement.ByName {
		for _, column := range source {
			names = append(names, ast.Name{Parts: []string{column.Name}})
		}
	}
	supplied, err := namedColumns(target, names, static)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		supplied = slices.DeleteFunc(slices.Clone(target.Snapshot.Schema), func(field table.Field) bool {
			_, fixed := static.of(field.Name)
			return fixed
		})
	}
	if len(supplied) == len(source) {
		return supplied, nil
	}
	class := "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS"
	if len(source) > len(supplied) {
		class = "INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS"
	} else if len(names) == 0 {
		class = "DELTA_INSERT_COLUMN_ARITY_MISMATCH"
	}
	return nil, fault.New(class, "the data has %s, but the insert into %s needs %d", units.Count(len(source), "column"), target.Name, len(supplied)).
		WithNext("supply %s in that order, or list the columns after the table's name", strings.Join(supplied.Names(), ", "))
}

func namedColumns(target plan.Target, names []ast.Name, static staticValues) (table.Schema, error) {
	schema := target.Snapshot.Schema
	var columns table.Schema
	for _, name := range names {
		c := schema.Index(name.Parts[0])
		if c < 0 || len(name.Parts) > 1 {
			return nil, fault.New("UNRESOLVED_COLUMN", "%s has no column %s", target.Name, name).At(name.Pos).
				WithNext("its columns are %s", strings.Join(schema.Names(), ", ")).Suggest(name.String(), schema.Names())
		}
		if columns.Index(schema[c].Name) >= 0 {
			return nil, fault.New("COLUMN_ALREADY_EXISTS", "the column %s is inserted twice", name).At(name.Pos).WithNext("name it once")
		}
		if _, fixed := static.of(schema[c].Name); fixed {
			return nil, fault.New("STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST", "the column %s has its value from PARTITION (…) already", name).
				At(name.Pos).WithNext("leave it out of one or the other")
		}
		columns = append(columns, schema[c])
	}
	return columns, nil
}
