package help

import "slices"

// Property is a table property that has a meaning. A key that ends in a dot is followed by a column's name.
type Property struct {
	Key string
	// Format is Delta, Iceberg or both.
	Format       string
	Default, Doc string
}

// Properties lists lakesql's own table properties, then Delta's, then Iceberg's.
// A test holds the keys to those that the formats check.
func Properties() []Property {
	return slices.Concat(
		ofFormat("Delta and Iceberg", commonProperties, nil),
		ofFormat("Delta", deltaProperties, deltaPropertiesForOthers),
		ofFormat("Iceberg", icebergProperties, icebergPropertiesForOthers))
}

// ForOthers is the Doc of the properties that lakesql does not act on.
const ForOthers = "Checked and stored; only other engines act on it."

// described is a key, its default and its meaning.
type described [3]string

func ofFormat(format string, honoured []described, forOthers []string) []Property {
	var properties []Property
	for _, property := range honoured {
		properties = append(properties, Property{Key: property[0], Format: format, Default: property[1], Doc: property[2]})
	}
	for _, key := range forOthers {
		properties = append(properties, Property{Key: key, Format: format, Doc: ForOthers})
	}
	return properties
}

var commonProperties = []described{
	{"comment", "", "The table's description."},
	{"lakesql.maintain.autoCluster", "", "Lets MAINTAIN Z-order the table by the columns that queries filter on. Unset: the setting of this name."},
	{"lakesql.predictiveOptimization.enabled", "", "Whether MAINTAIN of a schema or a catalog looks after the table. Unset: inherited."},
	{"lakesql.vacuum.enabled", "true", "With false, lakesql refuses to vacuum the table."},
}

var deltaProperties = []described{
	{"delta.appendOnly", "false", "Forbids deleting and updating rows."},
	{"delta.checkpoint.writeStatsAsJson", "true", "Checkpoints hold statistics as JSON."},
	{"delta.checkpoint.writeStatsAsStruct", "", "Checkpoints hold statistics as columns. Unset: only if they hold none as JSON."},
	{"delta.checkpointInterval", "10", "Commits between checkpoints."},
	{"delta.checkpointPolicy", "classic", "With v2, checkpoints have a sidecar file."},
	{"delta.columnMapping.mode", "none", "With name or id, columns can be renamed and dropped. An existing table can only go from none to name."},
	{"delta.compatibility.symlinkFormatManifest.enabled", "false", "Asks writers to keep symlink manifests. lakesql can only turn it off."},
	{"delta.dataSkippingNumIndexedCols", "32", "How many leading columns have statistics; -1 is all."},
	{"delta.dataSkippingStatsColumns", "", "The columns that have statistics, with commas between, in place of the leading ones."},
	{"delta.dataSkippingStringPrefixLength", "32", "How many characters of a string the statistics keep."},
	{"delta.deletedFileRetentionDuration", "7 days", "How long VACUUM keeps a removed file, and so how far back versions can be read."},
	{"delta.enableChangeDataCapture", "false", "The older name of delta.enableChangeDataFeed."},
	{"delta.enableChangeDataFeed", "false", "Records changed rows, for table_changes."},
	{"delta.enableDeletionVectors", "false", "Deleted rows are marked, and their files are not rewritten."},
	{"delta.enableExpiredLogCleanup", "true", "A checkpoint may clean away the log files that have expired."},
	{"delta.enableIcebergCompatV1", "false", "Keeps data files readable as Iceberg's, by version 1 of Delta's rules for that."},
	{"delta.enableIcebergCompatV2", "false", "Keeps data files readable as Iceberg's, by version 2 of Delta's rules for that."},
	{"delta.enableIcebergCompatV3", "false", "Keeps data files readable as Iceberg's, by version 3 of Delta's rules for that."},
	{"delta.enableInCommitTimestamps", "false", "A version's time is stored in its commit, and not taken from the log file."},
	{"delta.enableMaterializePartitionColumnsFeature", "false", "Obliges every writer to store partition columns in data files."},
	{"delta.enableRowTracking", "false", "Gives each row an id that outlasts rewrites."},
	{"delta.enableTypeWidening", "false", "Lets a column's type be widened without rewriting files."},
	{"delta.isolationLevel", "Serializable", "Takes no other value."},
	{"delta.logRetentionDuration", "30 days", "How long versions stay in the log."},
	{"delta.minReaderVersion", "", "Raises the protocol version that readers need."},
	{"delta.minWriterVersion", "", "Raises the protocol version that writers need."},
	{"delta.parquet.compression.codec", "snappy", "The codec of new data files: snappy, zstd, gzip, lz4, lz4_raw or uncompressed."},
	{"delta.randomPrefixLength", "2", "The length of the names of random data directories."},
	{"delta.randomizeFilePrefixes", "false", "Spreads new files over random directories."},
	{"delta.rowTrackingSuspended", "false", "Writers give new files no row ids."},
	{"delta.setTransactionRetentionDuration", "", "How long the marks of streaming writers and of COPY INTO are kept. Unset: for ever."},
	{"delta.targetFileSize", "1 GiB", "The size of file that OPTIMIZE aims at."},
	{"delta.universalFormat.enabledFormats", "", "Asks writers to keep UniForm metadata. lakesql can only turn it off."},
	{"delta.writePartitionColumnsToParquet", "", "Whether data files store the partition columns too."},
}

var deltaPropertiesForOthers = []string{
	"delta.autoOptimize", "delta.autoOptimize.autoCompact", "delta.autoOptimize.optimizeWrite", "delta.castIcebergTimeType",
	"delta.checkpointRetentionDuration", "delta.dropFeatureTruncateHistory.retentionDuration", "delta.enableFullRetentionRollback",
	"delta.enableVariantShredding", "delta.ignoreIcebergBucketPartition", "delta.ignoreProtocolDefaults", "delta.parquet.format.version",
	"delta.parquet.vorder.enabled", "delta.sampleRetentionDuration", "delta.universalFormat.iceberg.atomicConversion.supported",
}

var icebergProperties = []described{
	{"commit.manifest-merge.enabled", "true", "A commit merges small manifests."},
	{"commit.manifest.min-count-to-merge", "100", "How many manifests gather before a commit merges them."},
	{"commit.manifest.target-size-bytes", "8 MiB", "The size that merged manifests aim at, in bytes."},
	{"encryption.key-id", "", "lakesql cannot set it, and writes no file to a table that has it."},
	{"format-version", "2", "The version of Iceberg's format, from 1 to 3. It can only rise."},
	{"gc.enabled", "true", "With false, no file of the table may be deleted, as other tables may share it."},
	{"history.expire.max-ref-age-ms", "", "The age at which expiry drops a tag or a branch. Unset: never."},
	{"history.expire.max-snapshot-age-ms", "5 days", "How long snapshots are kept, in milliseconds: the table's retention period."},
	{"history.expire.min-snapshots-to-keep", "1", "How many snapshots each branch keeps, however old."},
	{"write.data.path", "", "Where data files go. Unset: the table's data directory."},
	{"write.delete.format.default", "parquet", "lakesql writes no file to a table that asks for another format."},
	{"write.delete.granularity", "file", "With partition, rewrite_position_delete_files joins the deletes of several data files."},
	{"write.delete.mode", "copy-on-write", "With merge-on-read, DELETE marks rows and does not rewrite their files."},
	{"write.delete.parquet.compression-codec", "zstd", "The codec of new delete files."},
	{"write.delete.target-file-size-bytes", "64 MiB", "The size that rewritten delete files aim at, in bytes."},
	{"write.format.default", "parquet", "lakesql writes no file to a table that asks for another format."},
	{"write.location-provider.impl", "", "lakesql cannot set it, and writes no file to a table that has it."},
	{"write.merge.mode", "copy-on-write", "With merge-on-read, MERGE marks old rows and does not rewrite their files."},
	{"write.metadata.compression-codec", "none", "With gzip, metadata files are compressed."},
	{"write.metadata.delete-after-commit.enabled", "false", "A commit deletes the metadata files that have left the metadata log."},
	{"write.metadata.metrics.column.", "", "Followed by a column's name, the metrics of that column."},
	{"write.metadata.metrics.default", "truncate(16)", "The metrics of columns: none, counts, truncate(n) or full."},
	{"write.metadata.metrics.max-inferred-column-defaults", "100", "How many leading columns have metrics, if no default is set."},
	{"write.metadata.path", "", "Where manifests go. Unset: the table's metadata directory."},
	{"write.metadata.previous-versions-max", "100", "How many earlier metadata files the metadata log names."},
	{"write.object-storage.enabled", "false", "Spreads new files over random prefixes."},
	{"write.object-storage.partitioned-paths", "true", "Paths under random prefixes still name the partition."},
	{"write.parquet.compression-codec", "zstd", "The codec of new data files: zstd, snappy, gzip, lz4, lz4_raw or uncompressed."},
	{"write.target-file-size-bytes", "512 MiB", "The size that new files aim at, in bytes."},
	{"write.update.mode", "copy-on-write", "With merge-on-read, UPDATE marks old rows and does not rewrite their files."},
}

var icebergPropertiesForOthers = []string{
	"commit.retry.max-wait-ms", "commit.retry.min-wait-ms", "commit.retry.num-retries", "commit.retry.total-timeout-ms",
	"read.split.target-size", "write.delete.isolation-level", "write.distribution-mode", "write.merge.isolation-level",
	"write.parquet.bloom-filter-enabled.column.", "write.parquet.compression-level", "write.parquet.dict-size-bytes",
	"write.parquet.page-size-bytes", "write.parquet.row-group-size-bytes", "write.update.isolation-level", "write.wap.enabled",
}
