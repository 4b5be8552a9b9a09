package iceberg

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/metrics"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	formatVersionKey = "format-version"
	commentKey       = "comment"
	dataCodecKey     = "write.parquet.compression-codec"
	deleteCodecKey   = "write.delete.parquet.compression-codec"
	targetSizeKey    = "write.target-file-size-bytes"
	deleteModeKey    = "write.delete.mode"
	updateModeKey    = "write.update.mode"
	mergeModeKey     = "write.merge.mode"
	mergeOnRead      = "merge-on-read"
	bloomKeyPrefix   = "write.parquet.bloom-filter-enabled.column."

	invalidProperty = "ICEBERG_INVALID_PROPERTY"
)

// knownProperty is a property whose values are checked. A key that ends in a dot
// is followed by a column's name.
type knownProperty struct {
	key string
	// accepts returns a value as it is stored, or else what is expected.
	accepts func(value string) (stored, expected string)
	// bindsWriters says that no file is written while the table has another value.
	bindsWriters bool
	// forOthers says that lakesql keeps the property, and does not act on it.
	forOthers bool
}

var (
	aBoolean     = oneOf("true", "false")
	aCodec       = oneOf("zstd", "snappy", "gzip", "lz4", "lz4_raw", "uncompressed")
	aWriteMode   = oneOf("copy-on-write", mergeOnRead)
	anIsolation  = oneOf("serializable", "snapshot")
	aPositive    = atLeast(1)
	aNonNegative = atLeast(0)
)

var knownProperties = []knownProperty{
	{key: formatVersionKey, accepts: oneOf("1", "2", "3")},
	{key: "write.format.default", accepts: oneOf("parquet"), bindsWriters: true},
	{key: "write.delete.format.default", accepts: oneOf("parquet"), bindsWriters: true},
	{key: dataCodecKey, accepts: aCodec, bindsWriters: true},
	{key: deleteCodecKey, accepts: aCodec, bindsWriters: true},
	{key: targetSizeKey, accepts: aPositive, bindsWriters: true},
	{key: deleteModeKey, accepts: aWriteMode, bindsWriters: true},
	{key: updateModeKey, accepts: aWriteMode, bindsWriters: true},
	{key: mergeModeKey, accepts: aWriteMode, bindsWriters: true},
	{key: icetable.WriteDataPathKey, accepts: aFullPath, bindsWriters: true},
	{key: icetable.WriteMetadataPathKey, accepts: aFullPath, bindsWriters: true},
	{key: "write.location-provider.impl", accepts: never("lakesql cannot run a location provider"), bindsWriters: true},
	{key: "encryption.key-id", accepts: never("lakesql does not support encryption"), bindsWriters: true},
	{key: icetable.ObjectStoreEnabledKey, accepts: aBoolean},
	{key: icetable.WriteObjectStorePartitionedPathsKey, accepts: aBoolean},
	{key: deleteSizeKey, accepts: aPositive},
	{key: deleteGranularityKey, accepts: oneOf("file", "partition")},
	{key: metrics.DefaultKey, accepts: aMetricsMode},
	{key: metrics.ColumnKeyPrefix, accepts: aMetricsMode},
	{key: metrics.MaxInferredKey, accepts: aNonNegative},
	{key: icetable.MetadataCompressionKey, accepts: oneOf("none", "gzip")},
	{key: icetable.MetadataDeleteAfterCommitEnabledKey, accepts: aBoolean},
	{key: icetable.MetadataPreviousVersionsMaxKey, accepts: aPositive},
	{key: icetable.ManifestMergeEnabledKey, accepts: aBoolean},
	{key: icetable.ManifestMinMergeCountKey, accepts: aNonNegative},
	{key: icetable.ManifestTargetSizeBytesKey, accepts: aPositive},
	{key: gcProperty, accepts: aBoolean},
	{key: "history.expire.max-snapshot-age-ms", accepts: aNonNegative},
	{key: "history.expire.min-snapshots-to-keep", accepts: aPositive},
	{key: "history.expire.max-ref-age-ms", accepts: aPositive},
	{key: table.VacuumEnabled, accepts: aBoolean},
	{key: "lakesql.maintain.autoCluster", accepts: aBoolean},
	{key: "lakesql.predictiveOptimization.enabled", accepts: aBoolean},

	{key: "write.delete.isolation-level", accepts: anIsolation, forOthers: true},
	{key: "write.update.isolation-level", accepts: anIsolation, forOthers: true},
	{key: "write.merge.isolation-level", accepts: anIsolation, forOthers: true},
	{key: "write.distribution-mode", accepts: oneOf("none", "hash", "range"), forOthers: true},
	{key: "write.parquet.compression-level", accepts: aNonNegative, forOthers: true},
	{key: "write.parquet.row-group-size-bytes", accepts: aPositive, forOthers: true},
	{key: "write.parquet.page-size-bytes", accepts: aPositive, forOthers: true},
	{key: "write.parquet.dict-size-bytes", accepts: aPositive, forOthers: true},
	{key: bloomKeyPrefix, accepts: aBoolean, forOthers: true},
	{key: "write.wap.enabled", accepts: aBoolean, forOthers: true},
	{key: "read.split.target-size", accepts: aPositive, forOthers: true},
	{key: "commit.retry.num-retries", accepts: aNonNegative, forOthers: true},
	{key: "commit.retry.min-wait-ms", accepts: aNonNegative, forOthers: true},
	{key: "commit.retry.max-wait-ms", accepts: aNonNegative, forOthers: true},
	{key: "commit.retry.total-timeout-ms", accepts: aNonNegative, forOthers: true},
}

// findProperty also returns the column that a key names, if it takes one.
func findProperty(key string) (known knownProperty, column string, found bool) {
	for _, known := range knownProperties {
		if column, ok := strings.CutPrefix(key, known.key); ok && (column == "") != strings.HasSuffix(known.key, ".") {
			known.key = key
			return known, column, true
		}
	}
	return knownProperty{}, "", false
}

func knownKeys() []string {
	keys := make([]string, len(knownProperties))
	for i, known := range knownProperties {
		keys[i] = known.key
	}
	return keys
}

func (k knownProperty) check(value string) (string, error) {
	stored, expected := k.accepts(value)
	if expected != "" {
		return "", fault.New(invalidProperty, "the table property %s is %s, but %s", k.key, ast.QuoteString(value), expected)
	}
	return stored, nil
}

const takesOnly = "lakesql takes only "

// PropertyChoices lists what a property may be, if that is one of a few words.
func PropertyChoices(key string) []string {
	if known, _, found := findProperty(key); found {
		_, expected := known.accepts("?")
		if values, ok := strings.CutPrefix(expected, takesOnly); ok {
			return strings.Split(values, ", ")
		}
	}
	return nil
}

func oneOf(values ...string) func(string) (string, string) {
	return func(value string) (string, string) {
		if value = strings.ToLower(value); !slices.Contains(values, value) {
			return "", takesOnly + strings.Join(values, ", ")
		}
		return value, ""
	}
}

func atLeast(least int64) func(string) (string, string) {
	return func(value string) (string, string) {
		number, err := strconv.ParseInt(value, 10, 64)
		if err != nil || number < least {
			return "", fmt.Sprintf("it must be a whole number, at least %d", least)
		}
		return strconv.FormatInt(number, 10), ""
	}
}

func never(reason string) func(string) (string, string) {
	return func(string) (string, string) { return "", reason }
}

func aFullPath(value string) (string, string) {
	if _, err := keeper.Location(value); err != nil {
		return "", "it must be a full path or URL that lakesql can reach"
	}
	return value, ""
}

func aMetricsMode(value string) (string, string) {
	if _, ok := metrics.ParseMode(value); !ok {
		return "", "it must be none, counts, truncate(n) or full"
	}
	return strings.ToLower(value), ""
}
