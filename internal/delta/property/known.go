// Package property knows Delta's table properties: how each is spelled, what it
// may hold, and what it asks of the protocol. Values are stored in the one form
// that every engine reads, and one that cannot be read is an error, never a default.
package property

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/interval"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// The keys that code refers to.
const (
	AppendOnly            = "delta.appendOnly"
	Codec                 = "delta.parquet.compression.codec"
	ColumnMappingMode     = "delta.columnMapping.mode"
	ConstraintPrefix      = "delta.constraints."
	FileRetention         = "delta.deletedFileRetentionDuration"
	IcebergCompatV3       = "delta.enableIcebergCompatV3"
	LogRetention          = "delta.logRetentionDuration"
	RandomizeFilePrefixes = "delta.randomizeFilePrefixes"
	SymlinkManifests      = "delta.compatibility.symlinkFormatManifest.enabled"
	UniversalFormats      = "delta.universalFormat.enabledFormats"
	WritePartitionColumns = "delta.writePartitionColumnsToParquet"

	changeDataCapture    = "delta.enableChangeDataCapture"
	changeDataFeed       = "delta.enableChangeDataFeed"
	checkpointProtection = "delta.requireCheckpointProtectionBeforeVersion"
	comment              = "comment"
	deltaPrefix          = "delta."
	deletionVectors      = "delta.enableDeletionVectors"
	expiredLogCleanup    = "delta.enableExpiredLogCleanup"
	featurePrefix        = "delta.feature."
	icebergCompatV1      = "delta.enableIcebergCompatV1"
	icebergCompatV2      = "delta.enableIcebergCompatV2"
	inCommitTimestamps   = "delta.enableInCommitTimestamps"
	enablementVersion    = "delta.inCommitTimestampEnablementVersion"
	enablementTimestamp  = "delta.inCommitTimestampEnablementTimestamp"
	indexedColumnCount   = "delta.dataSkippingNumIndexedCols"
	maxColumnID          = "delta.columnMapping.maxColumnId"
	minReaderVersion     = "delta.minReaderVersion"
	minWriterVersion     = "delta.minWriterVersion"
	ownPrefix            = "lakesql."
	randomPrefixLength   = "delta.randomPrefixLength"
	statsColumns         = "delta.dataSkippingStatsColumns"
	statsPrefixLength    = "delta.dataSkippingStringPrefixLength"
	targetFileSize       = "delta.targetFileSize"
)

// support is what lakesql does about a property.
type support uint8

const (
	honoured   support = iota
	forOthers          // stored, but only other engines act on it
	onlyOff            // turning it on would bind lakesql to a duty that it does not fulfil
	maintained         // written by a feature, never by hand
)

type definition struct {
	key string
	// normalize checks a value and returns the text to store.
	normalize func(text string) (string, error)
	// feature is what the protocol needs once the property is turned on.
	feature string
	support support
}

var definitions = []definition{
	{key: FileRetention, normalize: interval.Normalize},
	{key: LogRetention, normalize: interval.Normalize},
	{key: "delta.setTransactionRetentionDuration", normalize: interval.Normalize},
	{key: "delta.checkpointInterval", normalize: atLeast(1)},
	{key: "delta.checkpointPolicy", normalize: oneOf("classic", "v2"), feature: protocol.V2Checkpoint},
	{key: "delta.checkpoint.writeStatsAsJson", normalize: boolean},
	{key: "delta.checkpoint.writeStatsAsStruct", normalize: boolean},
	{key: expiredLogCleanup, normalize: boolean},
	{key: AppendOnly, normalize: boolean, feature: protocol.AppendOnly},
	{key: changeDataFeed, normalize: boolean, feature: protocol.ChangeDataFeed},
	{key: changeDataCapture, normalize: boolean, feature: protocol.ChangeDataFeed},
	{key: deletionVectors, normalize: boolean, feature: protocol.DeletionVectors},
	{key: TypeWidening, normalize: boolean, feature: protocol.TypeWidening},
	{key: inCommitTimestamps, normalize: boolean, feature: protocol.InCommitTimestamp},
	{key: "delta.enableMaterializePartitionColumnsFeature", normalize: boolean, feature: protocol.MaterializePartitionColumns},
	{key: rowTracking, normalize: boolean, feature: protocol.RowTracking},
	{key: rowTrackingSuspended, normalize: boolean},
	{key: icebergCompatV1, normalize: boolean, feature: protocol.IcebergCompatV1},
	{key: icebergCompatV2, normalize: boolean, feature: protocol.IcebergCompatV2},
	{key: IcebergCompatV3, normalize: boolean, feature: protocol.IcebergCompatV3},
	{key: ColumnMappingMode, normalize: oneOf("none", "name", "id"), feature: protocol.ColumnMapping},
	{key: minReaderVersion, normalize: atLeast(1)},
	{key: minWriterVersion, normalize: atLeast(1)},
	{key: indexedColumnCount, normalize: atLeast(-1)},
	{key: statsPrefixLength, normalize: atLeast(0)},
	{key: statsColumns, normalize: columnList},
	{key: "delta.isolationLevel", normalize: oneOf("Serializable")},
	{key: WritePartitionColumns, normalize: boolean},
	{key: RandomizeFilePrefixes, normalize: boolean},
	{key: randomPrefixLength, normalize: atLeast(1)},
	{key: targetFileSize, normalize: size},
	{key: Codec, normalize: oneOf("uncompressed", "none", "snappy", "gzip", "lz4", "lz4_raw", "zstd")},
	{key: table.VacuumEnabled, normalize: boolean},
	{key: "lakesql.maintain.autoCluster", normalize: boolean},
	{key: "lakesql.predictiveOptimization.enabled", normalize: boolean},

	{key: "delta.enableVariantShredding", normalize: boolean, feature: protocol.VariantShredding, support: forOthers},
	{key: "delta.checkpointRetentionDuration", normalize: interval.Normalize, support: forOthers},
	{key: "delta.sampleRetentionDuration", normalize: interval.Normalize, support: forOthers},
	{key: "delta.dropFeatureTruncateHistory.retentionDuration", normalize: interval.Normalize, support: forOthers},
	{key: "delta.enableFullRetentionRollback", normalize: boolean, support: forOthers},
	{key: "delta.autoOptimize", normalize: boolean, support: forOthers},
	{key: "delta.autoOptimize.optimizeWrite", normalize: boolean, support: forOthers},
	{key: "delta.autoOptimize.autoCompact", normalize: boolean, support: forOthers},
	{key: "delta.ignoreProtocolDefaults", normalize: boolean, support: forOthers},
	{key: "delta.castIcebergTimeType", normalize: boolean, support: forOthers},
	{key: "delta.ignoreIcebergBucketPartition", normalize: boolean, support: forOthers},
	{key: "delta.universalFormat.iceberg.atomicConversion.supported", normalize: boolean, support: forOthers},
	{key: "delta.parquet.format.version", normalize: parquetVersion, support: forOthers},
	{key: "delta.parquet.vorder.enabled", normalize: boolean, support: forOthers},

	{key: UniversalFormats, normalize: free, feature: "UniForm", support: onlyOff},
	{key: SymlinkManifests, normalize: boolean, feature: "symlink manifests", support: onlyOff},

	{key: maxColumnID, support: maintained},
	{key: enablementVersion, support: maintained},
	{key: enablementTimestamp, support: maintained},
	{key: checkpointProtection, support: maintained},
}

// families are the definitions whose key is a prefix.
var families = []definition{
	{key: "delta.universalformat.config.", normalize: free, support: forOthers},
	{key: "delta.rowTracking.", support: maintained},
	{key: "delta.coordinatedCommits.", support: maintained},
	{key: "delta.redirect", support: maintained},
}

// knownKeys lists, in order, the properties with a meaning that may be set.
func knownKeys() []string {
	keys := []string{comment}
	for _, known := range definitions {
		if known.support != maintained {
			keys = append(keys, known.key)
		}
	}
	slices.Sort(keys)
	return keys
}

func lookup(key string) (definition, bool) {
	for _, known := range definitions {
		if strings.EqualFold(known.key, key) {
			return known, true
		}
	}
	for _, family := range families {
		if rest, ok := cutPrefix(key, family.key); ok {
			family.key += rest
			return family, true
		}
	}
	return definition{}, false
}

// cutPrefix is strings.CutPrefix in any letter case.
func cutPrefix(key, prefix string) (string, bool) {
	if len(key) < len(prefix) || !strings.EqualFold(key[:len(prefix)], prefix) {
		return key, false
	}
	return key[len(prefix):], true
}

// turnsOn tells the stored values that enable a feature from those that leave it off.
func turnsOn(value string) bool {
	return !slices.Contains([]string{"", "false", "none", "classic"}, value)
}

var boolean = oneOf("true", "false")

func free(text string) (string, error) { return text, nil }

func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		for _, choice := range choices {
			if strings.EqualFold(choice, strings.TrimSpace(text)) {
				return choice, nil
			}
		}
		return "", notOneOf(choices)
	}
}

type notOneOf []string

func (choices notOneOf) Error() string { return "expected " + strings.Join(choices, " or ") }

// Choices lists what a property may be, if that is one of a few words.
func Choices(key string) []string {
	known, _ := lookup(key)
	if known.normalize == nil {
		return nil
	}
	_, err := known.normalize("?")
	choices, _ := errors.AsType[notOneOf](err)
	return slices.Clone(choices)
}

func atLeast(least int) func(string) (string, error) {
	return func(text string) (string, error) {
		n, err := parseCount(text, least)
		return strconv.Itoa(n), err
	}
}

func parseCount(text string, least int) (int, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil || int(n) < least {
		return 0, fmt.Errorf("expected a whole number, at least %d", least)
	}
	return int(n), nil
}

// size stores plain bytes, since delta-rs reads no unit.
func size(text string) (string, error) {
	bytes, err := units.ParseBytes(text)
	return strconv.FormatInt(bytes, 10), err
}

func columnList(text string) (string, error) {
	_, err := parseColumnList(text)
	return strings.TrimSpace(text), err
}

var parquetVersionPattern = regexp.MustCompile(`^(1\.0\.0|2\.\d+\.\d+)$`)

func parquetVersion(text string) (string, error) {
	if !parquetVersionPattern.MatchString(text) {
		return "", errors.New("expected 1.0.0, or a version such as 2.12.0")
	}
	return text, nil
}
