package delta

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// wantLedger compares each file with its fate and the past versions that need it.
func (f *fixture) wantLedger(want map[string]string) *table.Ledger {
	f.Helper()
	ledger, err := f.Ledger(f.Context(), f.latest())
	f.must(err)
	got := map[string]string{}
	for location, file := range ledger.Files {
		fate := fmt.Sprintf("day %d", file.Released.Sub(day(0))/(24*time.Hour))
		if file.Live {
			fate = "live"
		}
		role := map[table.FileRole]string{table.DeletesFile: "vector ", table.ChangeFeedFile: "feed "}[file.Role]
		got[strings.TrimPrefix(location, f.root+"/")] = fmt.Sprintf("%s%s %v", role, fate, file.NeededBy)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		f.Error(diff)
	}
	return ledger
}

func TestLedgerDatesFilesByTheirLastRemoval(t *testing.T) {
	f := newFixture(t)
	f.commit(0, modernHead, added("kept"), added("compacted"), added("undated"), added("restored"), added("twice"))
	f.commit(1, removed("restored", on(1)), removed("twice", on(1)))
	f.commit(2, removed("undated"), `{"cdc":{"path":"_change_data/c%20d","partitionValues":{},"size":3,"dataChange":false}}`)
	f.commit(3, added("restored"), added("twice"), added("kept"))
	f.commit(4, removed("twice", on(4)), removed("compacted", on(90)))
	ledger := f.wantLedger(map[string]string{
		"kept": "live [{0 3}]", "compacted": "day 90 [{0 3}]", "undated": "day 2 [{0 1}]", "restored": "live [{0 0} {3 3}]",
		"twice": "day 4 [{0 0} {3 3}]", "_change_data/c d": "feed day 2 []",
	})
	if ledger.Oldest != 0 || !ledger.CompleteSince.IsZero() || ledger.Files[f.root+"/undated"].Size != 10 {
		t.Errorf("got %+v", ledger)
	}
}

func TestLedgerKnowsAFileUnderEverySpelling(t *testing.T) {
	f := newFixture(t)
	alias := filepath.Join(t.TempDir(), "alias")
	f.must(os.Mkdir(f.root+"/real", 0o755))
	f.must(os.Symlink(f.root, alias))
	f.must(os.Symlink("real", f.root+"/link"))
	f.commit(0, modernHead, added("h=2024-01-01%2000%253A00%253A00/f"), added("file:"+f.root+"/absolute"), added(alias+"/aliased"),
		added("link/f"), added("s3://bucket/source/f"), added("a~b"))
	f.commit(1, removed("a~b", on(1)), added("a%7Eb"))
	f.wantLedger(map[string]string{
		"h=2024-01-01 00%3A00%3A00/f": "live [{0 0}]", "absolute": "live [{0 0}]", "aliased": "live [{0 0}]",
		"real/f": "live [{0 0}]", "s3://bucket/source/f": "live [{0 0}]", "a~b": "live [{0 0}]",
	})
}

func TestLedgerKeepsAVectorFileWhileAnyFileUsesIt(t *testing.T) {
	f := newFixture(t)
	byPath := under("p", "file:"+f.root+"/cloned.bin", 1)
	f.commit(0, modernHead, added("x"), added("y"), added("z", byPath))
	f.commit(1, removed("x", on(1)), added("x", under("u", vectorA, 1)), removed("y", on(1)), added("y", under("u", vectorA, 53)))
	f.commit(2, added("x", under("u", vectorB, 1)), removed("x", on(2), under("u", vectorA, 1)))
	f.wantLedger(map[string]string{
		"x": "live [{0 1}]", "y": "live [{0 1}]", "z": "live [{0 1}]",
		vectorAFile: "vector live [{1 1}]", vectorBFile: "vector live []", "cloned.bin": "vector live [{0 1}]",
	})
	// A remove that lacks the add's vector does not cancel it.
	f.commit(3, removed("y", on(3), under("u", vectorA, 53)), removed("x", on(3)), removed("z", on(3), byPath))
	f.wantLedger(map[string]string{
		"x": "live [{0 2}]", "y": "day 3 [{0 2}]", "z": "day 3 [{0 2}]",
		vectorAFile: "vector day 3 [{1 2}]", vectorBFile: "vector live [{2 2}]", "cloned.bin": "vector day 3 [{0 2}]",
	})
}

func TestLedgerRecoversTombstonesThatACheckpointDropped(t *testing.T) {
	f := newFixture(t)
	f.commit(0, modernHead, added("old"), added("undated"))
	f.commit(1, removed("old", on(1)), removed("undated"), added("new"))
	f.commit(2, added("newer"))
	f.checkpoint(2, added("new"), added("newer"), removed("undated"))
	f.wantLedger(map[string]string{"old": "day 1 [{0 0}]", "undated": "day 1 [{0 0}]", "new": "live [{1 1}]", "newer": "live []"})
}

func TestLedgerOfACleanedLog(t *testing.T) {
	f := newFixture(t)
	f.commit(4, removed("before", on(4)))
	f.commit(5, added("b"))
	f.checkpoint(5, added("a"), added("b"), removed("tombstone", on(2)), removed("undated"))
	f.commit(6, removed("a", on(6)))
	ledger := f.wantLedger(map[string]string{
		"before": "day 4 []", "tombstone": "day 2 []", "undated": "day 5 []", "a": "day 6 [{5 5}]", "b": "live [{5 5}]",
	})
	if ledger.Oldest != 5 || !ledger.CompleteSince.Equal(day(4)) {
		t.Errorf("oldest %d, complete since %v", ledger.Oldest, ledger.CompleteSince)
	}
}

func TestLedgerDatesALostRemovalAsLateAsItCanHaveBeen(t *testing.T) {
	f := newFixture(t)
	f.commit(0, modernHead, added("a"), added("lost"))
	f.commit(1, added("b"))
	f.checkpoint(5, added("a"), added("b"))
	ledger := f.wantLedger(map[string]string{"a": "live [{0 1}]", "b": "live [{1 1}]", "lost": "day 5 [{0 1}]"})
	if ledger.Oldest != 5 || !ledger.CompleteSince.Equal(day(5)) {
		t.Errorf("oldest %d, complete since %v", ledger.Oldest, ledger.CompleteSince)
	}
}

func TestLedgerKeepsWhatEitherACheckpointOrTheCommitsHold(t *testing.T) {
	f := newFixture(t)
	f.commit(0, modernHead, added("committed"))
	f.commit(1, added("both"))
	f.checkpoint(1, added("both"), added("checkpointed"))
	f.wantLedger(map[string]string{"committed": "live [{0 0}]", "both": "live []", "checkpointed": "live []"})
}

func TestLedgerFailsUnlessTheWholeLogReads(t *testing.T) {
	for name, damaged := range map[string]string{
		"truncated": `{"add":{"path":"b","si`, "bad path": removed("100%", on(1)), "bad vector": removed("a", under("u", "?", 1)),
	} {
		f := newFixture(t)
		f.commit(0, modernHead, added("a"))
		f.commit(1, damaged)
		f.commit(2, added("c"))
		f.checkpoint(2, added("a"), added("c"))
		if ledger, err := f.Ledger(t.Context(), f.latest()); ledger != nil || fault.ClassOf(err) == "" {
			t.Errorf("%s: got %v, %v", name, ledger, err)
		}
	}
}

func TestHiddenAndWrittenNames(t *testing.T) {
	f := newFixture(t)
	f.commit(0, plainProtocol, metadata(idField+`,{"name":"_old","type":"long"}`, `"_old"`, ""))
	f.commit(1, metadata(idField+`,{"name":"_a:b","type":"long"}`, `"_a:b"`, ""))
	ledger := f.wantLedger(map[string]string{})
	for name, want := range map[string]bool{
		"_delta_log": true, "_lakesql": true, ".part-0.parquet.crc": true, "_SUCCESS": true, "_other=1": true, "_change_data_backup": true,
		"_change_data": false, "_a%3Ab=1": false, "_old=1": false, "metadata": false, "part-0.parquet": false,
	} {
		if ledger.Hidden(name) != want {
			t.Errorf("Hidden(%s) is not %t", name, want)
		}
	}
	for name, want := range map[string]bool{
		"part-0.snappy.parquet": true, "part-0.parquet#1": true, vectorBFile: true, "README.md": false, "export.csv": false, "model.bin": false, "a.parquet.bak": false,
	} {
		if ledger.Written(name) != want {
			t.Errorf("Written(%s) is not %t", name, want)
		}
	}
	f.commit(2, metadata(idField, "", `"delta.universalFormat.enabledFormats":"iceberg"`))
	if !f.wantLedger(map[string]string{}).Hidden("metadata") {
		t.Error("UniForm's metadata is not hidden")
	}
}

func TestDeletionIsAnnouncedAndLearnsOfLaterCommits(t *testing.T) {
	f := newFixture(t)
	f.commit(0, modernHead, added("a b"))
	f.commit(1, removed("a b", on(1)))
	base := f.latest()
	f.commit(2, added("a%20b", under("u", vectorA, 1)))
	run := table.Deletion{RunID: "r1", Cutoff: time.UnixMilli(5000), Retention: time.Hour, Explicit: true, Files: 1, Bytes: 10}
	referred, _, err := f.BeginDeletion(t.Context(), base, run)
	f.must(err)
	if diff := cmp.Diff(map[string]bool{f.root + "/a b": true, f.root + "/" + vectorAFile: true}, referred); diff != "" {
		t.Error(diff)
	}
	f.wantInCommit(3, `"VACUUM START"`, `"runId":"r1"`, `"cutoffMillis":"5000"`, `"specifiedRetentionMillis":"3600000"`, `"defaultRetentionMillis":"604800000"`)

	f.commit(4, metadata(idField, "", `"delta.deletedFileRetentionDuration":"interval 90 days"`))
	_, err = f.EndDeletion(t.Context(), base, run, table.DeletionOutcome{Completed: true, Files: 1})
	f.must(err)
	f.wantInCommit(5, `"VACUUM END"`, `"runId":"r1"`, `"status":"COMPLETED"`, `"numDeletedFiles":"1"`)

	if _, _, err := f.BeginDeletion(t.Context(), base, run); err == nil || fault.From(err).Kind != fault.Conflict {
		t.Errorf("a run planned before the retention changed: %v", err)
	}
}
