package deltalog

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

func logName(version int64, suffix string) string { return fmt.Sprintf("%020d%s", version, suffix) }

func (f *fixture) upkeep() error {
	planned, err := f.log.PlanUpkeep(f.Context(), f.latest())
	if err != nil {
		return err
	}
	return planned.Apply(f.Context())
}

// deleted lists the deletions so far, without leading zeros.
func (f *fixture) deleted() string {
	var names []string
	for _, call := range f.store.Calls(storagetest.Delete) {
		if name := strings.TrimPrefix(call.Location, f.log.locate()+"/"); !strings.Contains(name, lastCheckpointName) {
			names = append(names, strings.ReplaceAll(name, strings.Repeat("0", versionDigits-1), ""))
		}
	}
	return strings.Join(names, " ")
}

// aged returns a table with checkpoints of versions 1 and 3. Version 4 is 40 days old too.
func aged(t *testing.T, properties ...string) *fixture {
	f := newTable(t, properties...)
	for version := range int64(4) {
		f.write(version+1, addLine(fmt.Sprint("f", version+1), "1"))
		if version%2 == 0 {
			f.check(f.log.writeCheckpoint(t.Context(), f.latest()))
		}
	}
	f.now = epoch.AddDate(0, 0, 40)
	f.write(5, addLine("f5", "1"))
	return f
}

const belowThree = "0.json 1.checkpoint.parquet 1.json 2.json"

func TestCleanupKeepsWhatRetainedVersionsNeed(t *testing.T) {
	for properties, want := range map[string]string{
		`"k":"v"`:                                belowThree,
		`"delta.logRetentionDuration":"41 days"`: "",
		`"delta.deletedFileRetentionDuration":"41 days"`: "",
		`"delta.enableExpiredLogCleanup":"false"`:        "",
	} {
		f := aged(t, properties)
		f.check(f.upkeep())
		equal(t, properties, f.deleted(), want)
		equal(t, "files of version 4", paths(f.at(table.AtVersion(4))), "a b f1 f2 f3 f4")
	}
}

func TestExpiredCommitsStayUntilACheckpointCoversThem(t *testing.T) {
	f := newTable(t)
	f.write(1, addLine("c", "1"))
	f.now = epoch.AddDate(0, 0, 40)
	f.write(2, addLine("d", "1"))
	f.check(f.upkeep())
	equal(t, "deleted", f.deleted(), "")
}

func TestAnInCommitTimestampOutranksAnOldFileTime(t *testing.T) {
	f := newFixture(t)
	later := epoch.AddDate(0, 0, 40)
	f.write(0, infoLine("inCommitTimestamp", epoch), stampedProtocol, metadataLine(stampsOn))
	f.write(1, infoLine("inCommitTimestamp", later))
	f.now = later
	f.check(f.upkeep())
	equal(t, "deleted", f.deleted(), "")
}

func TestACommitsCheckpointCleansUp(t *testing.T) {
	f := aged(t, everySecond)
	equal(t, "notices", f.commit(addLine("c", "1")).Notices, nil)
	equal(t, "deleted", f.deleted(), belowThree)
}

func TestCleanupTakesCompanionsAndLeavesStrangers(t *testing.T) {
	const id = "80a083e8-7026-4e79-81be-64bd76c43a11"
	f := aged(t)
	now := f.now
	f.now = epoch
	f.put(logName(0, ".crc"), `{"numFiles":2,"tableSizeBytes":2}`)
	for _, name := range []string{
		"." + logName(0, ".json.crc"), "." + logName(3, ".json.crc"), logName(0, ".json.bak"), "notes.txt", ".x." + id + ".tmp",
		logName(3, "."+logName(4, ".compacted.json")), logName(4, "."+logName(5, ".compacted.json")),
		"_staged_commits/" + logName(3, ".x.json"), "_staged_commits/" + logName(4, ".x.json"), "_sidecars/old.parquet",
	} {
		f.put(name, "x")
	}
	f.putParquet("_sidecars/used.parquet", foreignAdds, foreignAdd("a"))
	f.writeCheckpoint(4, legacyProtocol, metadataLine(), `{"sidecar":{"path":"used.parquet"}}`)
	f.now = now
	f.check(os.Chtimes(f.log.locate(commitName(4)), now, now))
	f.put("_sidecars/new.parquet", "x")
	f.put(".y."+id+".tmp", "x")
	f.check(f.upkeep())
	equal(t, "deleted", f.deleted(), ".0.json.crc 0.crc "+belowThree+" 3.4.compacted.json _staged_commits/3.x.json .x."+id+".tmp _sidecars/old.parquet")
}

func TestCleanupDeletesNothingInDoubt(t *testing.T) {
	third := logName(3, ".checkpoint.parquet")
	for _, test := range []struct {
		class, names string
		spoil        func(f *fixture)
	}{
		{"DELTA_LOG_FILE_DAMAGED", third, func(f *fixture) { f.put(third, "PAR1") }},
		{"DELTA_LOG_FILE_DAMAGED", "disagrees", func(f *fixture) {
			f.check(os.Remove(f.log.locate(third)))
			f.writeCheckpoint(3, legacyProtocol, metadataLine(), addLine("a", "1"))
		}},
		{"DELTA_LOG_FILE_DAMAGED", commitName(0), func(f *fixture) { f.now = epoch; f.put(commitName(0), "{"); f.now = epoch.AddDate(0, 0, 40) }},
		{"DELTA_INVALID_TABLE_PROPERTY_VALUE", "maybe", func(f *fixture) {
			f.write(6, metadataLine(`"delta.enableExpiredLogCleanup":"maybe"`))
		}},
	} {
		f := aged(t)
		f.check(f.log.writeCheckpoint(t.Context(), f.latest()))
		test.spoil(f)
		fails(t, f.upkeep(), test.class, test.names)
		equal(t, "deleted", f.deleted(), "")
	}
	f := aged(t, everySecond, `"delta.logRetentionDuration":"soon"`)
	mentions(t, fmt.Sprint(f.commit(addLine("c", "1")).Notices), "not cleaned up", "delta.logRetentionDuration")
	equal(t, "deleted", f.deleted(), "")
}

func TestARetentionRaisedSinceThePlanStopsCleanup(t *testing.T) {
	f := aged(t)
	planned, err := f.log.PlanUpkeep(t.Context(), f.latest())
	f.check(err)
	f.write(6, metadataLine(`"delta.logRetentionDuration":"99 days"`))
	fails(t, planned.Apply(t.Context()), "DELTA_METADATA_CHANGED")
	equal(t, "deleted", f.deleted(), "")
}

func TestAnUnfinishedVacuumHoldsTheLog(t *testing.T) {
	f := newTable(t)
	f.write(1, `{"commitInfo":{"operation":"VACUUM START","operationParameters":{"runId":"r"}}}`)
	f.write(2, addLine("c", "1"))
	f.now = epoch.AddDate(0, 0, 40)
	f.check(f.upkeep())
	equal(t, "deleted", f.deleted(), "")
	f.write(3, `{"commitInfo":{"operation":"VACUUM END","operationParameters":{"runId":"r"}}}`)
	f.check(f.upkeep())
	equal(t, "deleted", f.deleted(), "0.json 1.json")
}

func TestProtectedHistoryGoesAllAtOnceWithCommitsFirst(t *testing.T) {
	for before, want := range map[int]string{4: "", 3: "0.json 1.json 2.json 1.checkpoint.parquet"} {
		f := aged(t)
		f.write(6, `{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["checkpointProtection"]}}`,
			metadataLine(fmt.Sprintf(`%q:"%d"`, protectionProperty, before)))
		f.check(f.upkeep())
		equal(t, "deleted", f.deleted(), want)
	}
}

func TestAFailedUpkeepIsFinishedByTheNext(t *testing.T) {
	for _, op := range []storagetest.Op{storagetest.PutIfAbsent, storagetest.Put, storagetest.Delete} {
		for nth := 1; ; nth++ {
			f := aged(t)
			f.store.Inject(storagetest.Rule{Op: op, Nth: nth, Err: storagetest.ErrInjected, LostReply: nth%2 == 1})
			if f.upkeep() == nil {
				break
			}
			equal(t, "files", paths(f.at(table.AtVersion(3))), "a b f1 f2 f3")
			f.check(f.upkeep())
			files, err := f.log.list(t.Context())
			f.check(err)
			equal(t, "versions", files.reachable(), []table.Versions{{First: 3, Last: 5}})
			hint, err := os.ReadFile(f.log.locate(lastCheckpointName))
			f.check(err)
			mentions(t, string(hint), `"version":5,"size":9,`)
		}
	}
}

func TestAReaderOvertakenByCleanupStartsAgain(t *testing.T) {
	f := newTable(t)
	f.write(1, addLine("c", "1"))
	f.now = epoch.AddDate(0, 0, 40)
	f.store.Inject(storagetest.Rule{Op: storagetest.List, Nth: 1, After: func() { f.check(f.upkeep()) }})
	equal(t, "files", paths(f.latest()), "a b c")
	equal(t, "deleted", f.deleted(), "0.json")
}

func TestASlowWriterNeverTakesACleanedVersionForSuccess(t *testing.T) {
	for _, anotherSlowWriter := range []bool{false, true} {
		f := newTable(t)
		f.write(1, addLine("c", "1"))
		f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Path: commitName(2), Nth: 1, Before: func() {
			for version := int64(2); version <= 4; version++ {
				f.write(version, `{"commitInfo":{}}`)
			}
			f.now = epoch.AddDate(0, 0, 40)
			f.check(f.upkeep())
			if anotherSlowWriter {
				f.write(1, addLine("stray", "1"))
			}
		}})
		_, err := f.log.Commit(t.Context(), f.latest(), Transaction{Actions: action.Set{Adds: []*action.Add{{Path: "late"}}}})
		fails(t, err, table.OutcomeUnknown)
		equal(t, "files", paths(f.latest()), "a b c")
		equal(t, "time", f.latest().Time, epoch)
	}
}
