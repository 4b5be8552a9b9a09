package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) convert(ctx context.Context, statement *ast.Convert) (plan.Plan, error) {
	conversion, err := p.catalog.PlanConversion(ctx, statement.Table, p.listed)
	if err != nil {
		return nil, fault.Locate(err, statement.Table.Pos)
	}
	if conversion.Site.Exists {
		reason := conversion.Site.Name + " is already a Delta table"
		p.notify(fault.Noticef("%s, and stays as it is", reason))
		return &plan.Nothing{Reason: reason}, nil
	}
	p.notifyAll(conversion.Notices)
	planned := &plan.Convert{
		Conversion: conversion, Files: slices.Clone(conversion.Files),
		NoStatistics: statement.NoStatistics, DryRun: statement.DryRun || p.dryRun,
	}
	for _, column := range statement.PartitionedBy {
		if column.Field.Type.Kind.Nested() {
			return nil, fault.New("DELTA_INVALID_PARTITION_COLUMN_TYPE", "a partition column cannot have the type %s", column.Field.Type).
				At(column.Pos).WithNext("partition by a number, string, date, timestamp or boolean")
		}
		planned.PartitionColumns = append(planned.PartitionColumns, column.Field)
	}
	return planned, p.readPartitions(planned)
}

// readPartitions fills in each file's partition values from its directories.
func (p *planner) readPartitions(planned *plan.Convert) error {
	var directories []hiveDirectory
	indices := map[string]int{}
	for _, file := range planned.Files {
		parent := storage.Parent(file.Location)
		if _, seen := indices[parent]; !seen {
			relative, _ := storage.Relative(planned.Conversion.Site.Location, file.Location)
			indices[parent], directories = len(directories), append(directories, parseHiveDirectory(relative))
		}
	}
	if i := slices.IndexFunc(directories, func(d hiveDirectory) bool { return d.hasPlainName }); i >= 0 {
		p.notify(fault.Warningf("files in directories that are not named column=value join the table too, such as %s", directories[i].file))
	}
	values := make([][]table.Value, len(directories))
	for i, directory := range directories {
		if err := directory.checkColumns(planned.PartitionColumns); err != nil {
			return err.WithNext("%s", partitioningAdvice(directories))
		}
		for depth, column := range planned.PartitionColumns {
			value, err := p.castPartitionValue(directory.values[depth], column)
			if err != nil {
				return fault.New("DELTA_FAILED_CAST_PARTITION_VALUE", "%s has the value %s for %s, which does not fit the column's type %s",
					directory.file, ast.QuoteString(directory.values[depth]), table.QuoteName(column.Name), column.Type).
					WithNext("%s", partitioningAdvice(directories))
			}
			if value.IsNull() && !column.Nullable {
				return fault.New("DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "%s has NULL for %s", directory.file, table.QuoteName(column.Name)).WithNext("leave NOT NULL out")
			}
			values[i] = append(values[i], value)
		}
	}
	for i, file := range planned.Files {
		planned.Files[i].Partition = values[indices[storage.Parent(file.Location)]]
	}
	return nil
}

func (p *planner) castPartitionValue(text string, column table.Field) (table.Value, error) {
	if isHiveNull(text) {
		return table.Null, nil
	}
	cast, err := expr.Cast(p.env(), fault.Position{}, expr.Literal(table.StringValue(text), stringType), column.Type)
	if err == nil {
		cast, err = expr.Assign(p.env(), fault.Position{}, cast, column)
	}
	if err != nil {
		return table.Null, err
	}
	return expr.EvalRow(cast, nil)
}

// partitioningAdvice spells the clause that the directories call for.
func partitioningAdvice(directories []hiveDirectory) string {
	first := directories[0]
	for _, other := range directories {
		if !slices.EqualFunc(first.names, other.names, strings.EqualFold) {
			return "no clause fits both " + first.file + " and " + other.file + "; move the files that do not belong"
		}
	}
	if len(first.names) == 0 {
		return "the directory is not partitioned: leave PARTITIONED BY out"
	}
	columns := make([]string, len(first.names))
	for depth, name := range first.names {
		columns[depth] = table.QuoteName(name) + " " + inferPartitionType(directories, depth)
	}
	return "the directories suggest PARTITIONED BY (" + strings.Join(columns, ", ") + ")"
}
