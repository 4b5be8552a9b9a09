package inspect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/table"
)

// partitioning is the fields of all of a table's specs, in order of id.
type partitioning struct {
	specs  map[int32]*table.PartitionSpec
	fields []table.PartitionField
}

func partitioningOf(subject Subject) partitioning {
	byID := map[int32]table.PartitionField{}
	for _, id := range slices.Sorted(maps.Keys(subject.Specs)) {
		for _, field := range subject.Specs[id].Fields {
			// Format 1 drops a field by making it void.
			if _, known := byID[field.ID]; field.Source != nil && (!known || field.Transform != "void") {
				byID[field.ID] = field
			}
		}
	}
	fields := slices.SortedFunc(maps.Values(byID), func(a, b table.PartitionField) int { return cmp.Compare(a.ID, b.ID) })
	return partitioning{specs: subject.Specs, fields: fields}
}

// columns returns the column partition, or none if the table never had one.
func (p partitioning) columns() table.Schema {
	if len(p.fields) == 0 {
		return nil
	}
	fields := make(table.Schema, len(p.fields))
	for i, field := range p.fields {
		fields[i] = table.Column(field.Name, field.Type)
	}
	return table.Schema{table.Column("partition", table.StructOf(fields...))}
}

// values returns a file's values of columns.
func (p partitioning) values(file iceberg.DataFile) ([]table.Value, error) {
	spec := p.specs[file.SpecID()]
	own, err := translate.Partition(spec, file)
	if err != nil || len(p.fields) == 0 {
		return nil, err
	}
	items := make([]table.Value, len(p.fields))
	for i, field := range p.fields {
		if at := slices.IndexFunc(spec.Fields, func(other table.PartitionField) bool { return other.ID == field.ID }); at >= 0 {
			items[i] = own[at]
		}
	}
	return []table.Value{table.NestedValue(items...)}, nil
}

func partitions(subject Subject) (*table.Inspection, error) {
	partitioning := partitioningOf(subject)
	result := &table.Inspection{Columns: partitioning.columns()}
	if len(result.Columns) > 0 {
		result.Columns = append(result.Columns, table.Column("spec_id", intType))
	}
	result.Columns = append(result.Columns,
		table.Column("record_count", longType), table.Column("file_count", intType), table.SizeColumn("total_data_file_size_in_bytes"),
		table.Column("position_delete_record_count", longType), table.Column("position_delete_file_count", intType),
		table.Column("equality_delete_record_count", longType), table.Column("equality_delete_file_count", intType),
		table.Column("last_updated_at", timestampType), table.Column("last_updated_snapshot_id", longType),
	)
	members := make([]member, len(subject.Entries))
	for i, entry := range subject.Entries {
		partition, err := partitioning.values(entry.DataFile())
		if err != nil {
			return nil, err
		}
		members[i] = member{entry, partition}
	}
	times := map[int64]int64{}
	for _, snapshot := range subject.Table.Metadata().Snapshots() {
		times[snapshot.SnapshotID] = snapshot.TimestampMs
	}
	order := func(a, b member) int { return slices.CompareFunc(a.partition, b.partition, table.Compare) }
	slices.SortStableFunc(members, order)
	for start, end := 0, 0; start < len(members); start = end {
		for end < len(members) && order(members[start], members[end]) == 0 {
			end++
		}
		result.Rows = append(result.Rows, partitionRow(members[start:end], times))
	}
	return result, nil
}

// member is a file of a partition.
type member struct {
	entry     iceberg.ManifestEntry
	partition []table.Value
}

// partitionRow sums up one partition, given the times of the surviving snapshots.
func partitionRow(members []member, times map[int64]int64) []table.Value {
	var records, files [3]int64 // by content
	var size int64
	latest := members[0].entry
	for _, each := range members {
		file := each.entry.DataFile()
		records[file.ContentType()] += file.Count()
		if files[file.ContentType()]++; file.ContentType() == iceberg.EntryContentData {
			size += file.FileSizeBytes()
		}
		if times[each.entry.SnapshotID()] > times[latest.SnapshotID()] {
			latest = each.entry
		}
	}
	row := slices.Clone(members[0].partition)
	if len(row) > 0 {
		row = append(row, number(latest.DataFile().SpecID()))
	}
	row = append(row, number(records[0]), number(files[0]), number(size), number(records[1]), number(files[1]), number(records[2]), number(files[2]))
	if millis, ok := times[latest.SnapshotID()]; ok {
		return append(row, instant(millis), number(latest.SnapshotID()))
	}
	return append(row, table.Null, table.Null)
}
