package procedure

import "github.com/lakesql/lakesql/internal/table"

var (
	boolean   = table.Of(table.Boolean)
	integer   = table.Of(table.Integer)
	long      = table.Of(table.Long)
	text      = table.Of(table.String)
	timestamp = table.Of(table.Timestamp)
	textMap   = table.MapOf(text, text)

	tableName = Parameter{Name: Table, Type: text, Required: true}
	dryRun    = Parameter{Name: DryRun, Type: boolean}
	olderThan = Parameter{Name: OlderThan, Type: timestamp}
)

// The procedures, with Spark's parameters and result columns. Where Spark has no
// dry_run, it comes last.
var (
	ExpireSnapshots = &Procedure{
		Name: "expire_snapshots", Deletes: true, Instead: "VACUUM %s",
		Parameters: []Parameter{
			tableName, olderThan, {Name: "retain_last", Type: integer}, {Name: "max_concurrent_deletes", Type: integer},
			{Name: "stream_results", Type: boolean}, {Name: "snapshot_ids", Type: table.ArrayOf(long)},
			{Name: "clean_expired_metadata", Type: boolean}, dryRun,
		},
		Result: columns(long, "deleted_data_files_count", "deleted_position_delete_files_count", "deleted_equality_delete_files_count",
			"deleted_manifest_files_count", "deleted_manifest_lists_count", "deleted_statistics_files_count"),
	}
	RegisterTable = &Procedure{
		Name: "register_table", Instead: "CREATE TABLE %s LOCATION '…'",
		Parameters: []Parameter{tableName, {Name: "metadata_file", Type: text, Required: true}, dryRun},
		Result:     columns(long, "current_snapshot_id", "total_records_count", "total_data_files_count"),
	}
	RemoveOrphanFiles = &Procedure{
		Name: "remove_orphan_files", Deletes: true, Instead: "VACUUM %s",
		Parameters: []Parameter{
			tableName, olderThan, {Name: "location", Type: text}, dryRun, {Name: "max_concurrent_deletes", Type: integer},
			{Name: "file_list_view", Type: text}, {Name: "equal_schemes", Type: textMap}, {Name: "equal_authorities", Type: textMap},
			{Name: "prefix_mismatch_mode", Type: text}, {Name: "prefix_listing", Type: boolean}, {Name: "stream_results", Type: boolean},
		},
		Result: table.Schema{table.PathColumn("orphan_file_location")},
	}
	RewriteDataFiles = &Procedure{
		Name: "rewrite_data_files", Instead: "OPTIMIZE %s",
		Parameters: []Parameter{
			tableName, {Name: "strategy", Type: text}, {Name: "sort_order", Type: text},
			{Name: "options", Type: textMap}, {Name: "where", Type: text}, dryRun,
		},
		Result: table.Schema{
			table.Column("rewritten_data_files_count", integer), table.Column("added_data_files_count", integer),
			table.SizeColumn("rewritten_bytes_count"), table.Column("failed_data_files_count", integer),
			table.Column("removed_delete_files_count", integer),
		},
	}
	RewriteManifests = &Procedure{
		Name: "rewrite_manifests", Instead: "CHECKPOINT %s",
		Parameters: []Parameter{
			tableName, {Name: "use_caching", Type: boolean}, {Name: "spec_id", Type: integer},
			{Name: "sort_by", Type: table.ArrayOf(text)}, dryRun,
		},
		Result: columns(integer, "rewritten_manifests_count", "added_manifests_count"),
	}
	RewritePositionDeleteFiles = &Procedure{
		Name: "rewrite_position_delete_files", Instead: "REORG TABLE %s APPLY (PURGE)",
		Parameters: []Parameter{tableName, {Name: "options", Type: textMap}, {Name: "where", Type: text}, dryRun},
		Result: append(columns(integer, "rewritten_delete_files_count", "added_delete_files_count"),
			table.SizeColumn("rewritten_bytes_count"), table.SizeColumn("added_bytes_count")),
	}
	RollbackToSnapshot = &Procedure{
		Name: "rollback_to_snapshot", Deletes: true, Instead: "RESTORE TABLE %s TO VERSION AS OF n",
		Parameters: []Parameter{tableName, {Name: "snapshot_id", Type: long, Required: true}, dryRun},
		Result:     columns(long, "previous_snapshot_id", "current_snapshot_id"),
	}

	all = []*Procedure{
		ExpireSnapshots, RegisterTable, RemoveOrphanFiles, RewriteDataFiles, RewriteManifests, RewritePositionDeleteFiles, RollbackToSnapshot,
	}
)

func columns(of table.Type, names ...string) table.Schema {
	schema := make(table.Schema, len(names))
	for i, name := range names {
		schema[i] = table.Column(name, of)
	}
	return schema
}
