package plan

import "github.com/lakesql/lakesql/internal/table"

// MetadataName names the column that tells where a row is stored, unless the
// table has a column of that name.
const MetadataName = "_metadata"

// MetadataColumn returns the hidden column that a Scan can add to a table's.
func MetadataColumn(snapshot *table.Snapshot) table.Field {
	text, long := table.Of(table.String), table.Of(table.Long)
	fields := table.Schema{
		table.Column("file_path", text), table.Column("file_name", text), table.Column("file_size", long),
		table.Column("file_modification_time", table.Of(table.Timestamp)), table.Column("row_index", long),
	}
	if snapshot.Layout.Lineage != nil {
		fields = append(fields, table.Column("row_id", long), table.Column("row_commit_version", long))
	}
	return table.Column(MetadataName, table.StructOf(fields...))
}
