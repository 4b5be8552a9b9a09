// Package checkpoint converts between a table's actions and the Parquet files
// of its checkpoints. Fields are found by name, so their order does not matter
// and those that a writer left out are absent.
package checkpoint

import "github.com/lakesql/lakesql/internal/table"

var (
	text    = table.Of(table.String)
	long    = table.Of(table.Long)
	integer = table.Of(table.Integer)
	boolean = table.Of(table.Boolean)
	texts   = table.ArrayOf(text)
	textMap = table.MapOf(text, text)

	deletionVectorType = table.StructOf(
		table.Column("storageType", text), table.Column("pathOrInlineDv", text), table.Column("offset", integer),
		table.Column("sizeInBytes", integer), table.Column("cardinality", long))

	addColumn = structColumn("add",
		table.Column("path", text), table.Column("partitionValues", textMap), table.Column("size", long),
		table.Column("modificationTime", long), table.Column("dataChange", boolean),
		table.Column("tags", textMap), table.Column("deletionVector", deletionVectorType), table.Column("baseRowId", long),
		table.Column("defaultRowCommitVersion", long), table.Column("clusteringProvider", text), table.Column("stats", text))
	removeColumn = structColumn("remove",
		table.Column("path", text), table.Column("deletionTimestamp", long), table.Column("dataChange", boolean),
		table.Column("extendedFileMetadata", boolean), table.Column("partitionValues", textMap), table.Column("size", long),
		table.Column("deletionVector", deletionVectorType), table.Column("baseRowId", long),
		table.Column("defaultRowCommitVersion", long))
	metadataColumn = structColumn("metaData",
		table.Column("id", text), table.Column("name", text), table.Column("description", text),
		structColumn("format", table.Column("provider", text), table.Column("options", textMap)),
		table.Column("schemaString", text), table.Column("partitionColumns", texts),
		table.Column("configuration", textMap), table.Column("createdTime", long))
	protocolColumn = structColumn("protocol",
		table.Column("minReaderVersion", integer), table.Column("minWriterVersion", integer),
		table.Column("readerFeatures", texts), table.Column("writerFeatures", texts))
	transactionColumn = structColumn("txn",
		table.Column("appId", text), table.Column("version", long), table.Column("lastUpdated", long))
	domainColumn = structColumn("domainMetadata",
		table.Column("domain", text), table.Column("configuration", text), table.Column("removed", boolean))
	markerColumn  = structColumn("checkpointMetadata", table.Column("version", long))
	sidecarColumn = structColumn("sidecar", table.Column("path", text), table.Column("sizeInBytes", long), table.Column("modificationTime", long))
)

func structColumn(name string, fields ...table.Field) table.Field {
	return table.Column(name, table.StructOf(fields...))
}
