// Package settings holds the session settings that SET changes. One registry
// feeds validation, SET -v, completion and the manual.
package settings

import (
	"time"

	"github.com/lakesql/lakesql/internal/units"
)

const deltaPrefix = "spark.databricks.delta."

// The settings.
var (
	TimeZone = define("spark.sql.session.timeZone", "UTC", units.ParseZone,
		"Time zone in which timestamps are typed and shown.")
	RetentionCheck = define(deltaPrefix+"retentionDurationCheck.enabled", "true", parseBool,
		"Refuse a VACUUM that retains less than the table's retention period.")
	VacuumLite = define(deltaPrefix+"vacuum.lite.enabled", "false", parseBool,
		"Make LITE the default kind of VACUUM.")
	MaxFileSize = define(deltaPrefix+"optimize.maxFileSize", "", parseOptionalSize,
		"Size that OPTIMIZE aims at. Unset: the table's delta.targetFileSize, else 1 GiB.")
	MinFileSize = define(deltaPrefix+"optimize.minFileSize", "", parseOptionalSize,
		"Files of at least this size are not compacted. Unset: derived from the target size.")
	BatchSize = define(deltaPrefix+"optimize.batchSize", "16g", units.ParseBytes,
		"OPTIMIZE and REORG commit after about this much input, so that an interruption keeps finished work.")
	UserMetadata = define(deltaPrefix+"commitInfo.userMetadata", "", parseText,
		"A note stored with each commit.")
	Codec = define("spark.sql.parquet.compression.codec", "", oneOf("", "snappy", "zstd", "gzip", "uncompressed", "none"),
		"Codec of new data files. Unset: the table's delta.parquet.compression.codec, else snappy.")
	PartitionOverwriteMode = define("spark.sql.sources.partitionOverwriteMode", "static", oneOf("static", "dynamic"),
		"With dynamic, INSERT OVERWRITE replaces only the partitions that it writes to.")
	CatalogName = define("lakesql.catalog.name", "main", parseName,
		"A second name for the local catalog.")
	CopyRowGroups = define("lakesql.optimize.copyRowGroups", "true", parseBool,
		"Let OPTIMIZE, DELETE, UPDATE and MERGE copy large row groups without decoding them.")
	DeleteForeignFiles = define("lakesql.vacuum.deleteForeignFiles", "false", parseBool,
		"Let VACUUM delete files that no table writer makes, such as a CSV.")
	DeadVacuums = define("lakesql.vacuum.deadRuns", "", parseText,
		"Ids, with commas between, of unfinished VACUUM runs that are known to be dead and so do not block RESTORE and CREATE TAG.")
	AllowUnsafeCommits = define("lakesql.storage.allowUnsafeCommits", "false", parseBool,
		"Commit on a file system without hard links, or an object store without conditional writes. Safe only with a single writer.")
	ShowTraffic = define("lakesql.storage.showTraffic", "false", parseBool,
		"After each statement, report its requests to object stores and the bytes that they moved.")
	SpillDirectory = define("lakesql.spill.directory", "", parseText,
		"Where sorts put what exceeds the memory limit. Unset: the system's temporary directory.")
)

type value interface {
	bool | int64 | float64 | string | time.Duration | *time.Location | RemoteAddress
}

// Setting is a typed handle on one setting.
type Setting[T value] struct {
	Key      string
	fallback string
	parse    func(text string) (T, error)
}

// Get returns the setting's value in a session.
func (s Setting[T]) Get(values *Values) T {
	text, ok := values.changed[s.Key]
	if !ok {
		text = s.fallback
	}
	value, _ := s.parse(text) // Set has checked the text
	return value
}

// Definition describes a setting.
type Definition struct {
	Key, Default, Doc string
	check             func(text string) error
}

var definitions []Definition

func define[T value](key, fallback string, parse func(string) (T, error), doc string) Setting[T] {
	check := func(text string) error {
		_, err := parse(text)
		return err
	}
	definitions = append(definitions, Definition{Key: key, Default: fallback, Doc: doc, check: check})
	return Setting[T]{Key: key, fallback: fallback, parse: parse}
}
