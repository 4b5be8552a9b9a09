package inspect

import (
	"encoding/base64"
	"time"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/table"
)

func manifests(subject Subject) (*table.Inspection, error) {
	summaryType := table.StructOf(
		table.Column("contains_null", booleanType), table.Column("contains_nan", booleanType),
		table.Column("lower_bound", stringType), table.Column("upper_bound", stringType),
	)
	result := &table.Inspection{Columns: table.Schema{
		table.Column("content", intType), table.PathColumn("path"), table.SizeColumn("length"),
		table.Column("partition_spec_id", intType), table.Column("added_snapshot_id", longType),
		table.Column("added_data_files_count", intType), table.Column("existing_data_files_count", intType), table.Column("deleted_data_files_count", intType),
		table.Column("added_delete_files_count", intType), table.Column("existing_delete_files_count", intType), table.Column("deleted_delete_files_count", intType),
		table.Column("partition_summaries", table.ArrayOf(summaryType)),
	}}
	for _, manifest := range subject.Manifests {
		row := []table.Value{
			number(manifest.ManifestContent()), table.StringValue(manifest.FilePath()), number(manifest.Length()),
			number(manifest.PartitionSpecID()), number(manifest.SnapshotID()),
		}
		for _, content := range []iceberg.ManifestContent{iceberg.ManifestContentData, iceberg.ManifestContentDeletes} {
			for _, count := range []int32{manifest.AddedDataFiles(), manifest.ExistingDataFiles(), manifest.DeletedDataFiles()} {
				switch {
				case content != manifest.ManifestContent():
					row = append(row, number(0))
				case count < 0:
					row = append(row, table.Null)
				default:
					row = append(row, number(count))
				}
			}
		}
		result.Rows = append(result.Rows, append(row, partitionSummaries(manifest, subject.Specs[manifest.PartitionSpecID()])))
	}
	return result, nil
}

func partitionSummaries(manifest iceberg.ManifestFile, spec *table.PartitionSpec) table.Value {
	summaries := manifest.Partitions()
	if len(summaries) != len(spec.Fields) {
		return table.Null
	}
	items := make([]table.Value, len(summaries))
	for i, summary := range summaries {
		containsNaN := table.Null
		if summary.ContainsNaN != nil {
			containsNaN = table.BoolValue(*summary.ContainsNaN)
		}
		items[i] = table.NestedValue(table.BoolValue(summary.ContainsNull), containsNaN,
			boundText(spec.Fields[i], summary.LowerBound), boundText(spec.Fields[i], summary.UpperBound))
	}
	return table.NestedValue(items...)
}

// boundText spells a partition value for people, and no value as "null", as Spark does.
func boundText(field table.PartitionField, bound *[]byte) table.Value {
	value := table.Null
	if bound != nil {
		value = translate.Bound(field.Field, *bound)
	}
	text, epoch := value.Text(field.Type, time.UTC), time.Unix(0, 0).UTC()
	switch kind := field.Type.Kind; {
	case value.IsNull():
	case field.Transform == "year":
		text = epoch.AddDate(int(value.Int()), 0, 0).Format("2006")
	case field.Transform == "month":
		text = epoch.AddDate(0, int(value.Int()), 0).Format("2006-01")
	case field.Transform == "hour":
		text = time.Unix(value.Int()*3600, 0).UTC().Format("2006-01-02-15")
	case kind == table.Binary:
		text = base64.StdEncoding.EncodeToString([]byte(text))
	case kind == table.Timestamp:
		text = time.UnixMicro(value.Int()).UTC().Format("2006-01-02T15:04:05.999999-07:00")
	case kind == table.TimestampNTZ:
		text = time.UnixMicro(value.Int()).UTC().Format("2006-01-02T15:04:05.999999")
	}
	return table.StringValue(text)
}
