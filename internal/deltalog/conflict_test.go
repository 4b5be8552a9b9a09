package deltalog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
)

func inPartitionOne(values action.NullableMap) bool { return values.Get("p") == "1" }

// compaction rewrites the base's first file.
func compaction(base *Snapshot) Transaction {
	input := base.Files[0]
	return Transaction{Started: epoch, Read: inPartitionOne, Actions: action.Set{
		Removes: []*action.Remove{input.Remove(epoch.UnixMilli(), false)},
		Adds:    []*action.Add{{Path: fmt.Sprint("compacted-", base.Version), PartitionValues: input.PartitionValues, ModificationTime: 2}},
	}}
}

func TestConflicts(t *testing.T) {
	const (
		domain      = `{"domainMetadata":{"domain":"d","configuration":"","removed":false}}`
		progress    = `{"txn":{"appId":"app","version":1}}`
		newProtocol = `{"protocol":{"minReaderVersion":1,"minWriterVersion":4}}`
	)
	insert := func(*Snapshot) Transaction {
		return Transaction{Started: epoch, Actions: action.Set{Adds: []*action.Add{{Path: "new", DataChange: true}}}}
	}
	overwrite := func(base *Snapshot) Transaction {
		return Transaction{Read: inPartitionOne, Actions: action.Set{Removes: []*action.Remove{base.Files[0].Remove(1, true)}}}
	}
	addAgain := func(base *Snapshot) Transaction { return Transaction{Actions: action.Set{Adds: base.Files[:1]}} }
	named := func(*Snapshot) Transaction {
		return Transaction{Actions: action.Set{Domains: []action.Domain{{Domain: "d"}}, Transactions: []action.Transaction{{AppID: "app"}}}}
	}
	independent := func(*Snapshot) Transaction { return Transaction{Independent: true} }
	vacuum := func(parameters string, args ...any) []string {
		return []string{`{"commitInfo":{"operation":"VACUUM START","operationParameters":{` + fmt.Sprintf(parameters, args...) + `}}}`}
	}
	for _, test := range []struct {
		name   string
		ours   func(*Snapshot) Transaction
		winner []string
		class  string
	}{
		{"insert beside an insert", insert, []string{addLine("c", "1")}, ""},
		{"insert beside a delete", insert, []string{removeLine("a")}, ""},
		{"insert after new properties", insert, []string{metadataLine(`"k":"v"`)}, "DELTA_METADATA_CHANGED"},
		{"insert after the same metadata", insert, []string{metadataLine(), legacyProtocol}, ""},
		{"insert after a new protocol", insert, []string{newProtocol}, "DELTA_PROTOCOL_CHANGED"},
		{"compaction beside an insert", compaction, []string{addLine("c", "1")}, ""},
		{"compaction beside another file's removal", compaction, []string{removeLine("b")}, ""},
		{"compaction after harmless properties", compaction, []string{metadataLine(`"k":"v"`, `"delta.logRetentionDuration":"9 days"`)}, ""},
		{"compaction after row tracking is turned on", compaction, []string{metadataLine(`"delta.enableRowTracking":"true"`)}, "DELTA_METADATA_CHANGED"},
		{"compaction after a new schema", compaction, []string{strings.Replace(metadataLine(), `"{}"`, `"[]"`, 1)}, "DELTA_METADATA_CHANGED"},
		{"compaction of a removed file", compaction, []string{removeLine("a")}, "DELTA_CONCURRENT_DELETE_DELETE"},
		{"compaction of a file that got a deletion vector", compaction, []string{removeLine("a"), addLine("a", "1", vectorField(1))}, "DELTA_CONCURRENT_DELETE_DELETE"},
		{"compaction of a file that was added anew", compaction, []string{addLine("a", "1", vectorField(1))}, "DELTA_CONCURRENT_APPEND"},
		{"overwrite beside other partitions", overwrite, []string{addLine("c", "2"), removeLine("b")}, ""},
		{"overwrite after an insert", overwrite, []string{addLine("c", "1")}, "DELTA_CONCURRENT_APPEND"},
		{"overwrite after a delete", overwrite, []string{removeLine("a")}, "DELTA_CONCURRENT_DELETE_READ"},
		{"new statistics for a removed file", addAgain, []string{removeLine("a")}, "DELTA_CONCURRENT_DELETE_DELETE"},
		{"the same domain", named, []string{domain}, "DELTA_CONCURRENT_TRANSACTION"},
		{"the same application", named, []string{progress}, "DELTA_CONCURRENT_TRANSACTION"},
		{"another's domain and application", insert, []string{domain, progress}, ""},
		{"independent of the definition", independent, []string{newProtocol, metadataLine(`"k":"v"`)}, ""},
		{"vacuum with an earlier cutoff", insert, vacuum(`"cutoffMillis":"%d"`, epoch.UnixMilli()-61_000), ""},
		{"vacuum with a cutoff just earlier", insert, vacuum(`"cutoffMillis":"%d"`, epoch.UnixMilli()-1), "DELTA_CONCURRENT_VACUUM"},
		{"vacuum with a later cutoff", insert, vacuum(`"cutoffMillis":"%d"`, epoch.UnixMilli()+1), "DELTA_CONCURRENT_VACUUM"},
		{"another engine's vacuum at a week", insert, vacuum(`"defaultRetentionMillis":604800000`), ""},
		{"another engine's vacuum at zero", insert, vacuum(`"defaultRetentionMillis":604800000,"specifiedRetentionMillis":0`), "DELTA_CONCURRENT_VACUUM"},
		{"vacuum of unknown retention", insert, vacuum(``), "DELTA_CONCURRENT_VACUUM"},
		{"vacuum beside a commit without new files", overwrite, vacuum(``), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newTable(t)
			base := f.latest()
			f.now = hour(1)
			f.write(1, test.winner...)
			receipt, err := f.log.Commit(t.Context(), base, test.ours(base))
			if test.class == "" {
				f.check(err)
				equal(t, "version", receipt.Version, 2)
				return
			}
			fails(t, err, test.class, "version 1")
			equal(t, "kind", fault.From(err).Kind, fault.Conflict)
			equal(t, "version", f.latest().Version, 1)
		})
	}
}
