package property

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

type properties = map[string]string

func metadataWith(configuration properties) action.Metadata {
	return action.Metadata{
		SchemaString:     `{"type":"struct","fields":[{"name":"id","type":"long"},{"name":"day","type":"date"}]}`,
		PartitionColumns: []string{"day"},
		Configuration:    configuration,
	}
}

func set(existing, change properties) (Outcome, error) {
	return Alter(protocol.Default(), metadataWith(existing), table.PropertyChange{Set: change})
}

func TestValuesAreStoredAsEveryEngineReadsThem(t *testing.T) {
	existing := properties{"DELTA.APPENDONLY": "false", "delta.fromTheFuture": "kept", "team": "a"}
	got, err := set(existing, properties{
		"delta.appendonly": "True", "Delta.LogRetentionDuration": "30 DAYS", "delta.deletedFileRetentionDuration": "1 day 12 hours",
		"delta.targetFileSize": "100mb", "delta.parquet.compression.codec": "ZSTD", "delta.minWriterVersion": "3", "Team": "b", "comment": "orders",
	})
	want := properties{
		"delta.appendOnly": "true", "delta.logRetentionDuration": "interval 30 days", "delta.deletedFileRetentionDuration": "interval 36 hours",
		"delta.targetFileSize": "104857600", "delta.parquet.compression.codec": "zstd", "delta.fromTheFuture": "kept", "team": "a", "Team": "b",
	}
	if diff := cmp.Diff(want, got.Metadata.Configuration); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if got.Metadata.Description != "orders" || got.Protocol.MinWriterVersion != 3 || len(existing) != 3 {
		t.Errorf("got %+v, leaving %v", got, existing)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for _, test := range []struct{ key, value, class, says string }{
		{"delta.logRetentionDuraton", "30 days", "DELTA_UNKNOWN_CONFIGURATION", "delta.logRetentionDuration"},
		{"delta.logRetentionDuration", "1 month", "DELTA_INVALID_INTERVAL", "delta.logRetentionDuration"},
		{"delta.deletedFileRetentionDuration", " ", "DELTA_INVALID_CALENDAR_INTERVAL_EMPTY", "blank"},
		{"delta.appendOnly", "yes", invalidValue, "true or false"},
		{"delta.checkpointInterval", "0", invalidValue, "at least 1"},
		{"delta.isolationLevel", "WriteSerializable", invalidValue, "Serializable"},
		{"delta.minWriterVersion", "101", "DELTA_INVALID_PROTOCOL_VERSION", "101"},
		{"delta.constraints.positive", "id > 0", "DELTA_ADD_CONSTRAINTS", "ADD CONSTRAINT"},
		{"delta.columnMapping.maxColumnId", "9", cannotModify, "by hand"},
		{"delta.columnMapping.mode", "id", "DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE", "none to id"},
		{"delta.universalFormat.enabledFormats", "iceberg", "DELTA_UNSUPPORTED_FEATURES_IN_CONFIG", "UniForm"},
		{"delta.feature.CLUSTERING", "supported", "DELTA_CREATE_TABLE_SET_CLUSTERING_TABLE_FEATURE_NOT_ALLOWED", "clustering"},
		{"delta.feature.deletionVector", "supported", "DELTA_UNSUPPORTED_FEATURES_IN_CONFIG", "deletionVectors"},
		{"delta.feature.deletionVectors", "true", "DELTA_UNSUPPORTED_FEATURE_STATUS", "supported"},
		{"delta.dataSkippingStatsColumns", "id, nope", "DELTA_COLUMN_NOT_FOUND_IN_SCHEMA", "nope"},
		{"delta.dataSkippingStatsColumns", "id,", invalidValue, "commas"},
		{"delta.dataSkippingStatsColumns", "DAY", "DELTA_COLUMN_DATA_SKIPPING_NOT_SUPPORTED_PARTITIONED_COLUMN", "DAY"},
	} {
		if _, err := set(nil, properties{test.key: test.value}); fault.ClassOf(err) != test.class || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%s = %s: got %v", test.key, test.value, err)
		}
	}
	if _, err := set(nil, properties{"delta.appendOnly": "true", "delta.APPENDONLY": "false"}); fault.ClassOf(err) != "DUPLICATE_KEY" {
		t.Errorf("two spellings of one key: %v", err)
	}
}

func TestFeaturesRaiseTheProtocol(t *testing.T) {
	for want, change := range map[string]properties{
		"{1 2 [] []}": {"delta.enableChangeDataFeed": "false", "delta.checkpointPolicy": "classic", "delta.enableRowTracking": "false"},
		"{1 4 [] []}": {"delta.enableChangeDataFeed": "true"},
		"{2 5 [] []}": {"delta.columnMapping.mode": "name"},
		"{1 7 [] [appendOnly changeDataFeed invariants]}":                                {"delta.feature.changeDataFeed": "enabled"},
		"{1 7 [] [appendOnly inCommitTimestamp invariants]}":                             {"delta.enableInCommitTimestamps": "true"},
		"{3 7 [v2Checkpoint] [appendOnly invariants v2Checkpoint]}":                      {"delta.checkpointPolicy": "v2"},
		"{3 7 [deletionVectors] [appendOnly changeDataFeed deletionVectors invariants]}": {"delta.enableChangeDataFeed": "true", "delta.enableDeletionVectors": "true"},
	} {
		if got, err := set(nil, change); fmt.Sprint(got.Protocol) != want || err != nil {
			t.Errorf("%v: got %v, %v; want %s", change, got.Protocol, err, want)
		}
	}
}

func TestNotices(t *testing.T) {
	for _, test := range []struct {
		key, value string
		want       []string
	}{
		{LogRetention, "30 days", []string{"only 7 days, not 30 days"}},
		{LogRetention, "1 week", nil},
		{FileRetention, "60 days", []string{"only 30 days, not 60 days"}},
		{FileRetention, "1 hour", []string{"less than 7 days", "only 1 hour"}},
		{"delta.autoOptimize.autoCompact", "true", []string{"does not act on it"}},
		{"logRetentionDuration", "1 day", []string{"did you mean delta.logRetentionDuration"}},
		{"delta.minWriterVersion", "1", []string{"no effect"}},
		{"team", "a", nil},
	} {
		got, err := set(nil, properties{test.key: test.value})
		if err != nil || len(got.Notices) != len(test.want) {
			t.Fatalf("%s = %s: got %v, %v", test.key, test.value, got.Notices, err)
		}
		for i, want := range test.want {
			if !strings.Contains(got.Notices[i].Message, want) {
				t.Errorf("%s = %s: %q lacks %q", test.key, test.value, got.Notices[i].Message, want)
			}
		}
	}
}

func TestUnset(t *testing.T) {
	versions := action.Protocol{MinReaderVersion: 2, MinWriterVersion: 5}
	metadata := metadataWith(properties{"delta.enableChangeDataFeed": "true", "team": "a", ColumnMappingMode: "name"})
	metadata.SchemaString = `{"type":"struct","fields":[{"name":"day","type":"date","metadata":{"delta.columnMapping.id":1,"delta.columnMapping.physicalName":"day"}}]}`
	got, err := Alter(versions, metadata, table.PropertyChange{Unset: []string{"DELTA.enablechangedatafeed", "Team"}, IfExists: true})
	if err != nil || fmt.Sprint(got.Unset) != "[delta.enableChangeDataFeed]" || len(got.Metadata.Configuration) != 2 || got.Protocol.MinWriterVersion != 5 {
		t.Errorf("got %+v, %v", got, err)
	}
	for key, class := range map[string]string{
		"Team": "DELTA_UNSET_NON_EXISTENT_PROPERTY", ColumnMappingMode: "DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE",
		"delta.minWriterVersion": cannotModify, "delta.feature.appendOnly": cannotModify, maxColumnID: cannotModify,
	} {
		if _, err := Alter(versions, metadata, table.PropertyChange{Unset: []string{key}}); fault.ClassOf(err) != class {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestRetentionIsReadOrRefused(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{"1 days": day, "interval 1 day": day, "interval 2 weeks": 14 * day, "INTERVAL 21 DAYS": 21 * day} {
		if got, err := Retention(metadataWith(properties{FileRetention: text})); got.Files != want || got.Log != 30*day || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	if got, err := Retention(metadataWith(nil)); got.Files != 7*day || err != nil {
		t.Errorf("default: got %v, %v", got, err)
	}
	broken := properties{FileRetention: "a fortnight"}
	if _, err := Retention(metadataWith(broken)); fault.ClassOf(err) != "DELTA_INVALID_INTERVAL" || !strings.Contains(err.Error(), "ALTER TABLE") {
		t.Errorf("unreadable: got %v", err)
	}
	if _, err := set(broken, properties{FileRetention: "14 days"}); err != nil {
		t.Errorf("correcting it: %v", err)
	}
}

func TestStatsColumnsTakeQuotedAndNestedNames(t *testing.T) {
	got, err := StatsPolicy(metadataWith(properties{statsColumns: " a, s.`x.``y,` ,b"}))
	if diff := cmp.Diff([]table.Path{{"a"}, {"s", "x.`y,"}, {"b"}}, got.Named); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
