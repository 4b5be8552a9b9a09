package deltalog

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	everySecond      = `"delta.checkpointInterval":"2"`
	secondCheckpoint = "00000000000000000002.checkpoint.parquet"
)

func TestACheckpointCarriesTheWholeState(t *testing.T) {
	f := newFixture(t)
	f.write(0,
		`{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["deletionVectors"],"writerFeatures":["deletionVectors","domainMetadata"]}}`,
		`{"metaData":{"id":"t","name":"n","description":"d","format":{"provider":"parquet","options":{"o":"1"}},"schemaString":"{}",`+
			`"partitionColumns":["p","q"],"configuration":{`+everySecond+`},"createdTime":5}}`,
		`{"add":{"path":"a%20b","partitionValues":{"p":null,"q":""},"size":7,"modificationTime":8,"dataChange":false,"stats":"{\"numRecords\":3}",`+
			`"tags":{"k":"v","n":null},"baseRowId":0,"defaultRowCommitVersion":0,"clusteringProvider":"liquid"`+vectorField(1)+`}}`,
		`{"add":{"path":"c","partitionValues":{"p":"","q":null},"size":1,"modificationTime":9,"dataChange":false}}`,
		`{"txn":{"appId":"app","version":9,"lastUpdated":1}}`,
		`{"domainMetadata":{"domain":"kept","configuration":"{}","removed":false}}`,
		`{"domainMetadata":{"domain":"gone","configuration":"{}","removed":false}}`)
	f.commit(`{"domainMetadata":{"domain":"gone","configuration":"{}","removed":true}}`, `{"txn":{"appId":"app","version":3}}`,
		fmt.Sprintf(`{"remove":{"path":"r","deletionTimestamp":%d,"dataChange":false,"extendedFileMetadata":true,"partitionValues":{"p":"1","q":null},`+
			`"size":4,"baseRowId":3,"defaultRowCommitVersion":0%s}}`, epoch.UnixMilli(), vectorField(9)))
	before := f.latest()
	equal(t, "notices", f.commit(`{"commitInfo":{}}`).Notices, nil)

	f.dropCommits(0, 1)
	after := f.latest()
	equal(t, "protocol", after.Protocol, before.Protocol)
	equal(t, "metadata", after.Metadata, before.Metadata)
	equal(t, "files", after.Files, before.Files)
	equal(t, "tombstones", after.Tombstones, before.Tombstones)
	equal(t, "transactions", after.Transactions, map[string]action.Transaction{"app": {AppID: "app", Version: 3}})
	equal(t, "domains", after.Domains, map[string]action.Domain{"kept": {Domain: "kept", Configuration: "{}"}})
	hint, err := os.ReadFile(f.log.locate(lastCheckpointName))
	f.check(err)
	mentions(t, string(hint), `"version":2,"size":7,`, `"numOfAddFiles":2`)
}

func TestACheckpointKeepsTombstonesForTheTablesOwnRetention(t *testing.T) {
	removedAgo := func(path string, days int) string {
		return removeLine(path, fmt.Sprintf(`,"deletionTimestamp":%d`, epoch.AddDate(0, 0, -days).UnixMilli()))
	}
	f := newTable(t, everySecond, `"delta.deletedFileRetentionDuration":"21 days"`)
	f.commit(removedAgo("a", 10), removedAgo("b", 22))
	equal(t, "tombstones from commits", len(f.latest().Tombstones), 2)
	f.commit(addLine("c", "1"))
	if kept := f.latest().Tombstones; len(kept) != 1 || kept[0].Path != "a" {
		t.Errorf("kept %v, want only a", kept)
	}
}

func TestCheckpointsFallOnMultiplesOfTheInterval(t *testing.T) {
	f := newTable(t)
	for range 21 {
		base := f.latest()
		_, err := f.log.Commit(t.Context(), base, compaction(base))
		f.check(err)
		equal(t, "files after another compaction", len(f.latest().Files), 2)
	}
	files, err := f.log.list(t.Context())
	f.check(err)
	var versions []int64
	for _, checkpoint := range files.checkpoints {
		versions = append(versions, checkpoint.version)
	}
	equal(t, "checkpoints", versions, []int64{10, 20})
	equal(t, "files", paths(f.latest()), "compacted-19 compacted-20")
}

func TestACheckpointThatCannotBeWrittenIsAWarning(t *testing.T) {
	for properties, want := range map[string]string{
		`"delta.checkpointInterval":"1"`:                                             "no space",
		`"delta.checkpointInterval":"0"`:                                             "positive whole number",
		`"delta.checkpointInterval":"1","delta.deletedFileRetentionDuration":"soon"`: "not a valid interval",
	} {
		f := newTable(t, properties)
		f.store.Inject(storagetest.Rule{Path: ".checkpoint.", Err: storagetest.ErrDiskFull})
		mentions(t, fmt.Sprint(f.commit(addLine("c", "1")).Notices), "warning", want)
		equal(t, "files", paths(f.latest()), "a b c")
		equal(t, "hints written", f.store.Calls(storagetest.Put), nil)
	}
}

func TestANewHintTakesTheOldOnesChecksumAway(t *testing.T) {
	f := newTable(t, `"delta.checkpointInterval":"1"`)
	f.put("._last_checkpoint.crc", "crc")
	equal(t, "notices", f.commit(addLine("c", "1")).Notices, nil)
	_, err := os.Stat(f.log.locate("._last_checkpoint.crc"))
	equal(t, "checksum is gone", os.IsNotExist(err), true)
}

func TestADamagedCheckpointIsNamed(t *testing.T) {
	f := newTable(t, everySecond)
	f.commit(addLine("c", "1"))
	f.commit(addLine("d", "1"))
	whole, err := os.ReadFile(f.log.locate(secondCheckpoint))
	f.check(err)
	for _, content := range []string{"", string(whole[:len(whole)/2]), string(whole[len(whole)/2:])} {
		f.put(secondCheckpoint, content)
		fails(t, f.refusal(table.Latest), "DELTA_LOG_FILE_DAMAGED", secondCheckpoint)
	}
	f.putParquet(secondCheckpoint, foreignAdds, foreignAdd("a"))
	fails(t, f.refusal(table.Latest), "DELTA_LOG_FILE_DAMAGED", secondCheckpoint, "no protocol")
}

var (
	stringType, longType = table.Of(table.String), table.Of(table.Long)

	// These are another writer's columns: fewer fields, other orders, and unknown ones.
	foreignAdds = table.Schema{table.Column("add", table.StructOf(
		table.Column("size", longType), table.Column("novelty", stringType), table.Column("path", stringType)))}
	foreignTop = table.Schema{
		table.Column("sidecar", table.StructOf(table.Column("path", stringType))),
		table.Column("metaData", table.StructOf(table.Column("schemaString", stringType), table.Column("id", stringType))),
		table.Column("protocol", table.StructOf(
			table.Column("minWriterVersion", table.Of(table.Integer)), table.Column("minReaderVersion", table.Of(table.Integer)))),
		table.Column("checkpointMetadata", table.StructOf(table.Column("version", longType))),
	}
)

func foreignAdd(path string) []table.Value {
	return []table.Value{table.NestedValue(table.IntValue(1), table.StringValue("?"), table.StringValue(path))}
}

func foreignTopRows(sidecars ...string) [][]table.Value {
	rows := [][]table.Value{
		{table.Null, table.NestedValue(table.StringValue("{}"), table.StringValue("t")), table.Null, table.Null},
		{table.Null, table.Null, table.NestedValue(table.IntValue(2), table.IntValue(1)), table.Null},
	}
	for _, path := range sidecars {
		rows = append(rows, []table.Value{table.NestedValue(table.StringValue(path)), table.Null, table.Null, table.Null})
	}
	if len(sidecars) > 0 {
		rows = append(rows, []table.Value{table.Null, table.Null, table.Null, table.NestedValue(table.IntValue(2))})
	}
	return rows
}

func (f *fixture) putParquet(name string, schema table.Schema, rows ...[]table.Value) {
	f.Helper()
	var file bytes.Buffer
	f.check(datafile.WriteAll(&file, table.RowsOf(schema, rows...), datafile.Compression{}))
	f.put(name, file.String())
}

func TestEveryKindOfCheckpointLoads(t *testing.T) {
	const prefix = "00000000000000000002.checkpoint."
	for name, write := range map[string]func(f *fixture){
		"multi-part": func(f *fixture) {
			f.putParquet(prefix+"0000000001.0000000003.parquet", foreignAdds, foreignAdd("a"))
			f.putParquet(prefix+"0000000002.0000000003.parquet", foreignTop, foreignTopRows()...)
			f.putParquet(prefix+"0000000003.0000000003.parquet", foreignAdds, foreignAdd("b"))
		},
		"V2 in Parquet": func(f *fixture) {
			f.putParquet(prefix+"3a0d65cd.parquet", foreignTop, foreignTopRows("one.parquet", "t%20wo.parquet")...)
		},
		"V2 under a classic name": func(f *fixture) {
			f.putParquet(prefix+"parquet", foreignTop, foreignTopRows("one.parquet", "t%20wo.parquet")...)
		},
		"V2 in JSON": func(f *fixture) {
			f.writeCheckpoint(2, legacyProtocol, metadataLine(), `{"sidecar":{"path":"one.parquet"}}`,
				`{"sidecar":{"path":"file:/moved/_delta_log/_sidecars/t%20wo.parquet"}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.putParquet("_sidecars/one.parquet", foreignAdds, foreignAdd("a"))
			f.putParquet("_sidecars/t wo.parquet", foreignAdds, foreignAdd("b"))
			write(f)
			f.write(3, addLine("c", "1"))
			snapshot := f.latest()
			equal(t, "files", paths(snapshot), "a b c")
			equal(t, "id", snapshot.Metadata.ID, "t")
			equal(t, "protocol", snapshot.Protocol, action.Protocol{MinReaderVersion: 1, MinWriterVersion: 2})
			if strings.HasPrefix(name, "V2") {
				f.check(os.Remove(f.log.locate("_sidecars/one.parquet")))
				fails(t, f.refusal(table.Latest), "DELTA_LOG_UNREADABLE", "one.parquet")
			}
		})
	}
}

func TestStatisticsStoredOnlyAsAStructBecomeJSON(t *testing.T) {
	bounds := table.StructOf(
		table.Column("s", stringType), table.Column("absent", longType), table.Column("d", table.Of(table.Date)),
		table.Column("t", table.Of(table.Timestamp)), table.Column("ntz", table.Of(table.TimestampNTZ)),
		table.Column("nested", table.StructOf(table.Column("f", table.Of(table.Double)))))
	schema := table.Schema{table.Column("add", table.StructOf(
		table.Column("path", stringType), table.Column("size", longType), table.Column("stats", stringType),
		table.Column("stats_parsed", table.StructOf(table.Column("numRecords", longType), table.Column("minValues", bounds)))))}
	parsed := table.NestedValue(table.IntValue(3), table.NestedValue(
		table.StringValue(`a"b`), table.Null, table.IntValue(1), table.TimeValue(epoch), table.TimeValue(epoch.Add(time.Microsecond)),
		table.NestedValue(table.FloatValue(-1.5))))
	add := func(path string, stats, parsed table.Value) []table.Value {
		return []table.Value{table.NestedValue(table.StringValue(path), table.IntValue(1), stats, parsed)}
	}
	f := newFixture(t)
	f.writeCheckpoint(2, legacyProtocol, metadataLine(), `{"sidecar":{"path":"s.parquet"}}`)
	f.putParquet("_sidecars/s.parquet", schema, add("both", table.StringValue(`{"numRecords":3}`), parsed), []table.Value{table.Null},
		add("neither", table.Null, table.Null), add("struct", table.Null, parsed))
	var stats []string
	for _, file := range f.latest().Files {
		stats = append(stats, file.Stats)
	}
	equal(t, "statistics", stats, []string{`{"numRecords":3}`, "",
		`{"numRecords":3,"minValues":{"s":"a\"b","d":"1970-01-02","t":"2030-01-01T00:00:00.000Z","ntz":"2030-01-01T00:00:00.000001","nested":{"f":-1.5}}}`})
}
