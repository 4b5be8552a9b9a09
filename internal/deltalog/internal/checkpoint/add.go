package checkpoint

import (
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/partition"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/table"
)

// StatsForm says how a checkpoint stores the statistics of files.
type StatsForm struct {
	JSON, Struct bool
	// Columns and PartitionColumns are the table's. Only Struct needs them.
	Columns          table.Schema
	PartitionColumns []string
}

// addLayout is the add column of one checkpoint.
type addLayout struct {
	column           table.Field
	form             StatsForm
	statsType        table.Type
	partitionColumns table.Schema
	partitions       map[*action.Add]table.Value
}

func newAddLayout(adds []*action.Add, form StatsForm) (*addLayout, error) {
	layout := &addLayout{column: addColumn, form: form}
	if !form.Struct {
		return layout, nil
	}
	fields := slices.Clone(addColumn.Type.Fields)
	if !form.JSON {
		// Spark reads the struct only where the JSON's column is absent.
		fields = fields[:len(fields)-1]
	}
	layout.statsType = stats.StructType(form.Columns, func(yield func(string) bool) {
		for _, add := range adds {
			if !yield(add.Stats) {
				return
			}
		}
	})
	fields = append(fields, table.Column("stats_parsed", layout.statsType))
	var stored table.Schema
	for _, name := range form.PartitionColumns {
		index := form.Columns.Index(name)
		if index < 0 {
			return nil, fmt.Errorf("the partition column %s is not in the schema", name)
		}
		column := form.Columns[index]
		layout.partitionColumns, stored = append(layout.partitionColumns, column), append(stored, table.Column(column.NameInFiles(), column.Type))
	}
	if stored != nil {
		fields = append(fields, structColumn("partitionValues_parsed", stored...))
	}
	layout.column = structColumn(addColumn.Name, fields...)
	return layout, layout.parsePartitions(adds)
}

func (l *addLayout) parsePartitions(adds []*action.Add) (err error) {
	if l.partitionColumns == nil {
		return nil
	}
	l.partitions = make(map[*action.Add]table.Value, len(adds))
	for _, add := range adds {
		values := make([]table.Value, len(l.partitionColumns))
		for i, column := range l.partitionColumns {
			if values[i], err = partition.Parse(column, add.PartitionValues.GetFold(column.NameInFiles())); err != nil {
				return err
			}
		}
		l.partitions[add] = table.NestedValue(values...)
	}
	return nil
}

func (l *addLayout) value(a *action.Add) table.Value {
	values := []table.Value{
		table.StringValue(a.Path), mapValue(a.PartitionValues, optionalText), table.IntValue(a.Size),
		table.IntValue(a.ModificationTime), table.BoolValue(false), optionalMap(a.Tags), deletionVectorValue(a.DeletionVector),
		optionalInt(a.BaseRowID), optionalInt(a.DefaultRowCommitVersion), table.OptionalString(a.ClusteringProvider),
	}
	switch {
	// The protocol requires the row count of a file that has a deletion vector.
	case l.form.JSON, !l.form.Struct && a.DeletionVector != nil:
		values = append(values, table.OptionalString(a.Stats))
	case !l.form.Struct:
		values = append(values, table.Null)
	}
	if l.form.Struct {
		values = append(values, stats.StructValue(l.statsType, a.Stats))
	}
	if l.partitionColumns != nil {
		values = append(values, l.partitions[a])
	}
	return table.NestedValue(values...)
}
