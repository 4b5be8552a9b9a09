package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/table"
)

var (
	countsType = table.MapOf(intType, longType)
	boundsType = table.MapOf(intType, binaryType)
)

// files returns the table of a snapshot's files that have one of these contents.
func files(contents ...iceberg.ManifestEntryContent) func(Subject) (*table.Inspection, error) {
	return func(subject Subject) (*table.Inspection, error) {
		partitioning, leaves := partitioningOf(subject), leavesOf(nil, subject.Columns)
		slices.SortFunc(leaves, func(a, b table.Field) int { return cmp.Compare(a.Name, b.Name) })
		result := &table.Inspection{Columns: slices.Concat(
			table.Schema{table.Column("content", intType), table.PathColumn("file_path"), table.Column("file_format", stringType), table.Column("spec_id", intType)},
			partitioning.columns(),
			table.Schema{
				table.Column("record_count", longType), table.SizeColumn("file_size_in_bytes"), table.Column("column_sizes", columnSizesType()),
				table.Column("value_counts", countsType), table.Column("null_value_counts", countsType), table.Column("nan_value_counts", countsType),
				table.Column("lower_bounds", boundsType), table.Column("upper_bounds", boundsType), table.Column("key_metadata", binaryType),
				table.Column("split_offsets", table.ArrayOf(longType)), table.Column("equality_ids", table.ArrayOf(intType)),
				table.Column("sort_order_id", intType), table.Column("first_row_id", longType), table.PathColumn("referenced_data_file"),
				table.Column("content_offset", longType), table.SizeColumn("content_size_in_bytes"), table.Column("readable_metrics", metricsType(leaves)),
			},
		)}
		for _, entry := range subject.Entries {
			file := entry.DataFile()
			if !slices.Contains(contents, file.ContentType()) {
				continue
			}
			partition, err := partitioning.values(file)
			if err != nil {
				return nil, err
			}
			head := []table.Value{number(file.ContentType()), table.StringValue(file.FilePath()), table.StringValue(string(file.FileFormat())), number(file.SpecID())}
			result.Rows = append(result.Rows, slices.Concat(head, partition, fileDetails(file, leaves)))
		}
		return result, nil
	}
}

func fileDetails(file iceberg.DataFile, leaves table.Schema) []table.Value {
	counts := []map[int]int64{file.ColumnSizes(), file.ValueCounts(), file.NullValueCounts(), file.NaNValueCounts()}
	lower, upper := file.LowerBoundValues(), file.UpperBoundValues()
	row := []table.Value{number(file.Count()), number(file.FileSizeBytes())}
	for _, byID := range counts {
		row = append(row, mapValue(byID, number))
	}
	metrics := make([]table.Value, len(leaves))
	for i, leaf := range leaves {
		id, items := int(leaf.ID), make([]table.Value, len(counts), len(counts)+2)
		for c, byID := range counts {
			if count, ok := byID[id]; ok {
				items[c] = number(count)
			}
		}
		metrics[i] = table.NestedValue(append(items, translate.Bound(leaf, lower[id]), translate.Bound(leaf, upper[id]))...)
	}
	bytesValue := func(data []byte) table.Value { return table.StringValue(string(data)) }
	referenced := table.Null
	if path := file.ReferencedDataFile(); path != nil {
		referenced = table.StringValue(*path)
	}
	return append(row, mapValue(lower, bytesValue), mapValue(upper, bytesValue), table.OptionalString(string(file.KeyMetadata())),
		listValue(file.SplitOffsets()), listValue(file.EqualityFieldIDs()), optional(file.SortOrderID()), optional(file.FirstRowID()),
		referenced, optional(file.ContentOffset()), optional(file.ContentSizeInBytes()), table.NestedValue(metrics...))
}

// leavesOf returns the fields that can have metrics, each named by its whole path.
func leavesOf(parent table.Path, fields table.Schema) table.Schema {
	var leaves table.Schema
	for _, field := range fields {
		path := append(slices.Clip(parent), field.Name)
		switch kind := field.Type.Kind; {
		case kind == table.Variant:
		case kind.Nested():
			leaves = append(leaves, leavesOf(path, field.Type.Fields)...)
		default:
			field.Name = strings.Join(path, ".")
			leaves = append(leaves, field)
		}
	}
	return leaves
}

func columnSizesType() table.Type {
	sizes := table.MapOf(intType, longType)
	sizes.Fields[1].Meaning = table.ByteCount
	return sizes
}

func metricsType(leaves table.Schema) table.Type {
	fields := make(table.Schema, len(leaves))
	for i, leaf := range leaves {
		fields[i] = table.Column(leaf.Name, table.StructOf(
			table.SizeColumn("column_size"), table.Column("value_count", longType), table.Column("null_value_count", longType),
			table.Column("nan_value_count", longType), table.Column("lower_bound", leaf.Type), table.Column("upper_bound", leaf.Type),
		))
	}
	return table.StructOf(fields...)
}

func mapValue[T int64 | []byte](byID map[int]T, value func(T) table.Value) table.Value {
	if byID == nil {
		return table.Null
	}
	entries := make([]table.Value, 0, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		entries = append(entries, table.NestedValue(number(id), value(byID[id])))
	}
	return table.NestedValue(entries...)
}

func listValue[T integer](numbers []T) table.Value {
	if len(numbers) == 0 {
		return table.Null
	}
	items := make([]table.Value, len(numbers))
	for i, n := range numbers {
		items[i] = number(n)
	}
	return table.NestedValue(items...)
}
