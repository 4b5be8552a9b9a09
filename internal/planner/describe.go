package planner

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) describeTable(ctx context.Context, statement *ast.DescribeTable) (plan.Plan, error) {
	entry, target, err := p.open(ctx, statement.Table, table.AsOf{CountsOnly: true, Unread: true})
	if err != nil {
		return nil, err
	}
	snapshot := target.Snapshot
	rows := columnRows(snapshot.Schema)
	section := func(title string, columns table.Schema) {
		if len(columns) > 0 {
			rows = append(rows, stringRow(title, "", ""), stringRow("# col_name", "data_type", "comment"))
			rows = append(rows, columnRows(columns)...)
		}
	}
	section("# Partition Information", snapshot.PartitionColumns)
	if fields := snapshot.PartitionFields(nil); len(fields) > len(snapshot.PartitionColumns) {
		rows = append(rows, stringRow("", "", ""), stringRow("# Partitioning", "", ""))
		for i, field := range fields {
			rows = append(rows, stringRow("Part "+strconv.Itoa(i), field.Title, ""))
		}
	}
	section("# Clustering Information", clusteringFields(snapshot))
	if statement.Extended {
		rows = append(rows, stringRow("", "", ""), stringRow("# Detailed Table Information", "", ""))
		rows = append(rows, extendedRows(entry, target)...)
	}
	shown := report("Describe "+target.String(), stringColumns("col_name", "data_type", "comment"), rows)
	shown.Rows.Fit = table.Fit{Wrap: []string{"data_type", "comment"}}
	return shown, nil
}

func (p *planner) showColumns(ctx context.Context, statement *ast.ShowColumns) (plan.Plan, error) {
	_, target, err := p.open(ctx, statement.Table, table.AsOf{CountsOnly: true, Unread: true})
	if err != nil {
		return nil, err
	}
	var rows [][]table.Value
	for _, name := range target.Snapshot.Schema.Names() {
		rows = append(rows, stringRow(name))
	}
	return report("Show the columns of "+target.String(), stringColumns("col_name"), rows), nil
}

func (p *planner) showPartitions(ctx context.Context, statement *ast.ShowPartitions) (plan.Plan, error) {
	_, target, err := p.open(ctx, statement.Table, unread)
	if err != nil {
		return nil, err
	}
	snapshot := target.Snapshot
	switch {
	case len(snapshot.PartitionFields(nil)) == 0:
		return nil, fault.New("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY", "%s is not partitioned", target.Name).
			At(statement.Table.Pos).WithNext("DESCRIBE DETAIL shows how it is laid out")
	case snapshot.Spec != nil:
		return nil, fault.New("INVALID_PARTITION_OPERATION.PARTITION_MANAGEMENT_IS_UNSUPPORTED", "the partitions of %s are derived from its columns, and may follow several specs", target.Name).
			At(statement.Table.Pos).WithNext("select from its metadata table, as in SELECT * FROM t.partitions")
	}
	rows := make([][]table.Value, len(snapshot.Files))
	for i, file := range snapshot.Files {
		rows[i] = file.Partition
	}
	slices.SortFunc(rows, func(a, b []table.Value) int { return slices.CompareFunc(a, b, table.Compare) })
	rows = slices.CompactFunc(rows, func(a, b []table.Value) bool { return slices.EqualFunc(a, b, table.Value.Equal) })
	return report("Show the partitions of "+target.String(), snapshot.PartitionColumns, rows), nil
}

func columnRows(columns table.Schema) [][]table.Value {
	rows := make([][]table.Value, len(columns))
	for i, field := range columns {
		typeName := field.TypeName()
		if kind := field.Form.Kind; kind != table.UsualForm && kind != table.VariantForm {
			typeName += " (stored as " + field.Form.String() + ")"
		}
		rows[i] = append(stringRow(field.Name, typeName), table.OptionalString(field.Comment))
	}
	return rows
}

func clusteringFields(snapshot *table.Snapshot) table.Schema {
	var fields table.Schema
	for _, path := range snapshot.ClusteringColumns {
		field, _, _ := snapshot.Schema.Find(path)
		field.Name = path.String()
		fields = append(fields, field)
	}
	return fields
}

func extendedRows(entry catalog.Entry, target plan.Target) [][]table.Value {
	name, kind := entry.FullName.String(), "EXTERNAL"
	switch entry.Home {
	case catalog.InWarehouse, catalog.InService:
		kind = "MANAGED"
	case catalog.AtPath:
		name = entry.Name
	}
	rows := [][]table.Value{stringRow("Name", name, ""), stringRow("Type", kind, "")}
	if comment := target.Snapshot.Description; comment != "" {
		rows = append(rows, stringRow("Comment", comment, ""))
	}
	return append(rows,
		stringRow("Location", entry.Location, ""),
		stringRow("Provider", target.Table.Format(), ""),
		stringRow("Table Properties", cmp.Or(propertyList(target.Snapshot.Source.ListedProperties()), "[]"), ""),
		stringRow(predictiveRow, entry.Predictive(target.Snapshot.Properties).String(), ""))
}

var detailColumns = append(stringColumns("format", "id", "name", "description", "location"),
	table.Column("createdAt", timestampType),
	table.Column("lastModified", timestampType),
	table.Column("partitionColumns", stringListType),
	table.Column("clusteringColumns", stringListType),
	table.Column("numFiles", longType),
	table.SizeColumn("sizeInBytes"),
	table.Column("properties", stringMapType),
	table.Column("minReaderVersion", table.Of(table.Integer)),
	table.Column("minWriterVersion", table.Of(table.Integer)),
	table.Column("tableFeatures", stringListType),
)

func (p *planner) describeDetail(ctx context.Context, statement *ast.DescribeDetail) (plan.Plan, error) {
	entry, target, err := p.open(ctx, statement.Table, table.AsOf{CountsOnly: true, Unread: true})
	if err != nil {
		return nil, err
	}
	snapshot := target.Snapshot
	created := table.Null
	if !snapshot.Created.IsZero() {
		created = table.TimeValue(snapshot.Created)
	}
	row := []table.Value{
		table.StringValue(target.Table.Format()),
		table.StringValue(snapshot.ID),
		table.OptionalString(entry.FullName.String()),
		table.OptionalString(snapshot.Description),
		table.StringValue(entry.Location),
		created,
		table.TimeValue(snapshot.Committed),
		table.StringsValue(partitioning(snapshot)),
		table.StringsValue(clusteringFields(snapshot).Names()),
		table.IntValue(int64(len(snapshot.Files))),
		table.IntValue(table.TotalSize(snapshot.Files)),
		table.StringMapValue(snapshot.Properties),
		table.IntValue(int64(snapshot.Protocol.ReaderVersion)),
		table.IntValue(int64(snapshot.Protocol.WriterVersion)),
		table.StringsValue(snapshot.Protocol.Features),
	}
	return report("Describe the detail of "+target.String(), detailColumns, [][]table.Value{row}), nil
}

// partitioning names a table's partition columns, or the transforms that stand for them.
func partitioning(snapshot *table.Snapshot) []string {
	names := snapshot.PartitionColumns.Names()
	for _, field := range snapshot.PartitionFields(nil)[len(names):] {
		names = append(names, field.Title)
	}
	return names
}
